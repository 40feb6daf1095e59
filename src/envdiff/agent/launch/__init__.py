"""Getting the agent into another interpreter, and its answers back."""
