"""The list that serves as the shopping list, whatever it is called."""

import re
from collections.abc import Sequence

from .document import Document
from .staples import names_staple
from .store import Memo, Store
from .titles import other_names

MOST_READ = 40  # of the lists, those changed last

_SUPERMARKET = (
    r"(?i)\b(?:tesco|sainsbury|asda|aldi|lidl|waitrose|morrison|woolies|woolworth|coles|costco|walmart|kroger|safeway|"
    r"publix|trader joe|whole foods|loblaw)(?:['’]?s)?\b|盒马|山姆|永辉|沃尔玛|大润发|叮咚|朴朴|菜市场"
)
# Other memos that are full of food.
_NO_SHOPPING = (
    r"(?i)recipe|ingredient|method|menu|meal|dinner|lunch|pack|camping|picnic|freezer|fridge|pantry|stock|allerg|diet|"
    r"avoid|favou?rite|garden|plant|seed|restaurant|[菜食]谱|做法|配方|[材配用]料|菜单|冰箱|库存|过敏|忌口|行李|要带|探店|餐厅|想吃|爱吃"
)
_MEASURED = r"(?i)\d ?(?:cups?|tbsp|tsp|tablespoons?|teaspoons?)\b|\b(?:pinch|preheat|stir|simmer)\b|勺|适量|少许"


def grocery_list(store: Store, memos: Sequence[Memo]) -> list[Memo]:
    """Those named after a supermarket; or else the one that mostly holds groceries, unless several do."""
    lists = [memo for memo in memos if not re.search(_NO_SHOPPING, f"{memo.title}\n{memo.headings}")]
    if shops := [memo for memo in lists if memo.is_list and re.search(_SUPERMARKET, memo.title)]:
        return shops
    lists = [memo for memo in lists if memo.is_list and not other_names(memo.title)][:MOST_READ]
    found = [memo for memo in lists if holds_groceries(store.load(memo))]
    return [] if found[1:] else found


def holds_groceries(document: Document) -> bool:
    things = [part.text for entry in document.entries for part in entry.parts]
    count = sum(map(names_staple, things))
    return count > 1 and 2 * count >= len(things) and not re.search(_MEASURED, document.text)
