"""For agents that load a JavaScript plugin where others run hooks. Our plugin starts the hook."""
