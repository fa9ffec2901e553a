"""Turns a message into a plan. No other package looks at words."""
