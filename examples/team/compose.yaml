# A team's database, and one agent in a container. See docs/set-up-a-team.md.
services:
  db:
    image: postgres:15
    restart: unless-stopped
    environment:
      POSTGRES_USER: owner
      POSTGRES_PASSWORD: ${PGPASSWORD:?choose a password for the owner}
      POSTGRES_DB: amygdala
    ports:
      - 127.0.0.1:5432:5432  # to let other computers in, set up TLS and drop the address
    volumes:
      - data:/var/lib/postgresql/data
    healthcheck:
      test: [CMD, pg_isready, -h, localhost, -U, owner, -d, amygdala]
      interval: 2s
      retries: 30

  agent:
    profiles: [agent]
    build:
      context: ../..
      dockerfile: examples/team/Dockerfile
    init: true
    environment:
      AMYGDALA_TEAM: ${AGENT_URL:-}
      ANTHROPIC_API_KEY: ${ANTHROPIC_API_KEY:-}
    volumes:
      - ${PROJECT:-.}:/project

volumes:
  data:
