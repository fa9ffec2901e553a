from assistant.plugin import tool


@tool(
    risk="read",
    examples=[
        "how much paint for [30](area) square metres with [two](coats) coats",
        "paint needed for a wall of [12.5](area) square metres",
        "how many litres of paint cover [40](area) square metres",
        "work out the paint for [3](coats) coats on [18](area) square metres",
        "I am painting [55](area) square metres, how much do I need",
        "[one](coats) coat of paint over [25](area) square metres",
        "estimate the paint for me",
        "[20](area)平米的墙刷[两](coats)遍要多少油漆",
    ],
)
def estimate_paint(area: float, coats: int = 1) -> str:
    """Work out how much paint a wall needs.

    Args:
        area: the area in square metres
        coats: the number of coats
    """
    return f"About {area * coats / 10:.1f} litres."
