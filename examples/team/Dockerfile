# Claude Code with Amygdala's hooks. AMYGDALA_TEAM, given when it runs, makes it a member.
FROM node:22-bookworm-slim
RUN apt-get update && apt-get install -y --no-install-recommends ca-certificates git python3-venv \
    && rm -rf /var/lib/apt/lists/* \
    && npm install -g @anthropic-ai/claude-code

COPY pyproject.toml constraints.txt README.md /src/
COPY amygdala_core /src/amygdala_core
COPY amygdala_tui /src/amygdala_tui
RUN python3 -m venv /opt/amygdala \
    && /opt/amygdala/bin/pip install --no-cache-dir -c /src/constraints.txt '/src[team]' \
    && ln -s /opt/amygdala/bin/amygdala /usr/local/bin/amygdala

USER node
WORKDIR /home/node
RUN amygdala install claude-code && git config --global safe.directory /project
WORKDIR /project
CMD ["claude"]
