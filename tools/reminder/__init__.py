"""Reminders, alarms and timers, kept as tasks in the calendar's vdir."""
