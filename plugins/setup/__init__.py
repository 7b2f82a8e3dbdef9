"""Building a workspace, and what that runs on: models, plugins, processes and clusters."""
