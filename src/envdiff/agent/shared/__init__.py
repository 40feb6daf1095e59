"""What both the agent and the command line need."""
