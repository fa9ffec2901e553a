"""The memo tools."""

from assistant.plugin import Context, Dictation, Ref, Result, tool


@tool(risk="add", kind="memo", verb="add")
def create_memo(ctx: Context, content: Dictation, title: str = "") -> Result:
    """Write a new note or start a new list.

    Args:
        content: what to write down
        title: the note or list name
    """
    raise NotImplementedError


@tool(risk="add", kind="memo", verb="extend")
def append_memo(ctx: Context, title: Ref, content: str) -> Result:
    """Add something to a list or note.

    Args:
        title: the list or note name
        content: what to add
    """
    raise NotImplementedError


@tool(risk="read", kind="memo", verb="find")
def read_memo(ctx: Context, title: Ref) -> Result:
    """Show what is on one list or note.

    Args:
        title: the list or note name
    """
    raise NotImplementedError


@tool(risk="read", kind="memo", verb="find")
def search_memos(ctx: Context, query: str = "") -> Result:
    """Search all notes and lists, or show which there are.

    Args:
        query: what to look for
    """
    raise NotImplementedError


@tool(risk="change", kind="memo", verb="delete")
def delete_memo(ctx: Context, title: Ref) -> Result:
    """Delete a whole list or note.

    Args:
        title: the list or note name
    """
    raise NotImplementedError


@tool(risk="change", kind="list item", verb="delete")
def remove_memo_item(ctx: Context, item: Ref, title: str = "") -> Result:
    """Take one item off a list.

    Args:
        item: the item to remove
        title: the list name
    """
    raise NotImplementedError


@tool(risk="change", kind="list item", verb="complete")
def tick_memo_item(ctx: Context, item: Ref) -> Result:
    """Tick off an item on a list.

    Args:
        item: the finished item
    """
    raise NotImplementedError
