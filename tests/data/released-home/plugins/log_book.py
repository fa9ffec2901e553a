from assistant.plugin import Change, Context, Preview, Result, tool


@tool(risk="add", examples=["I finished reading [Middlemarch](title)"])
def log_book(ctx: Context, title: str) -> Result:
    """Record a book as read."""
    file = ctx.settings.folder("log_book.folder", "books") / "read.txt"
    before = file.read_bytes() if file.exists() else None
    after = (before or b"") + f"{ctx.now:%F} {title}\n".encode()
    return Result(f"Recorded {title}.", changes=[Change(file, before, after)], previews=[Preview(None, title)])
