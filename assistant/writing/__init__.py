"""The model's own calls: the open planner, and the tools that have no examples to learn from."""
