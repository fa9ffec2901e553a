"""The weather tool."""

from assistant.plugin import Context, Period, Result, tool


@tool(risk="read")
def get_weather(ctx: Context, city: str = "", date: Period | None = None) -> Result:
    """Get the weather forecast.

    Args:
        city: the city or place
        date: the day or time
    """
    raise NotImplementedError
