"""The classic function-calling loop, for models that can write their own calls and answers."""
