"""From what the user named to documents, and which of those the workspace already holds."""
