"""Everyday purchases, by which "milk eggs bread" is three things and "oat milk" is one."""

import re
from functools import cache

from assistant.plugin import stem, terms

# As they are bought. The singular of these begins a longer name ("apple juice"), which the plural never does.
_COUNTED = """
    apples bananas oranges lemons limes grapes pears peaches plums berries strawberries blueberries raspberries cherries
    avocados tomatoes potatoes onions carrots peppers cucumbers mushrooms leeks peas beans lentils chickpeas olives eggs
    sausages oats noodles nuts almonds raisins crackers biscuits cookies chips crisps bagels tortillas muffins dumplings
    teabags napkins tissues nappies diapers wipes batteries stamps candles plates cups forks socks towels hummus
"""
_UNCOUNTED = """
    milk bread butter cheese yogurt yoghurt cream rice pasta flour sugar salt oil vinegar coffee tea juice water wine
    beer soda cereal granola jam honey ketchup mayo mustard salsa guacamole pita naan tofu chicken beef pork ham bacon
    turkey salmon tuna fish shrimp lettuce spinach kale broccoli celery cabbage garlic ginger basil cilantro parsley
    feta cheddar mozzarella parmesan soap shampoo conditioner toothpaste deodorant detergent bleach foil sunscreen
"""
_OTHERS = """
    mince steak lamb prawns veg vegetables fruit salad sauce soup chocolate margarine loaf rolls
    牛奶 酸奶 蛋 面包 面条 面粉 米 油 盐 糖 醋 酱 生抽 老抽 菜 肉 排骨 鱼 虾 豆 瓜 葱 姜 蒜 椒 番茄 西红柿 萝卜 菇
    苹果 香蕉 橙 葡萄 莓 水果 咖啡 麦片 饺 啤酒 可乐 抽纸 纸巾 卫生纸 洗衣液 洗洁精 洗发水 牙膏 垃圾袋
"""
# Uncounted ones that begin the name of another thing.
_COMPOUNDS = (
    r"(?:cream|pasta|rice|bread|coffee|tea|garlic|ginger|honey|cheddar|feta|mozzarella|parmesan|turkey|tuna|salmon|"
    r"pita|naan|soda|sugar|butter|fish|chicken|beef|pork|spinach|salt|water|wine|milk) "
    r"(?:chips|crackers|cookies|biscuits|noodles|sausages|dumplings|cups|beans|tortillas|muffins|bagels)|"
    r"(?:cream|cheddar|feta|mozzarella|parmesan) cheese|(?:garlic|pita|naan|soda|ginger) bread|(?:rice|bread) flour|"
    r"(?:rice|wine) vinegar|rice (?:milk|wine|cereal)|milk tea|ginger (?:beer|tea)|garlic (?:butter|salt|oil|mayo)|"
    r"honey (?:ham|mustard)|turkey (?:bacon|ham)|tuna (?:fish|mayo)|fish oil|(?:soda|salt) water|cream soda|"
    r"butter lettuce|salt beef|coffee cream|(?:cheese|flour) (?:crackers|tortillas)|kale chips"
)


@cache
def _stems() -> frozenset[str]:
    return frozenset(map(stem, f"{_COUNTED} {_UNCOUNTED} {_OTHERS}".split()))


def names_staple(text: str) -> bool:
    words = set(map(stem, terms(text)))
    return bool(words & _stems()) or any(word in text for word in _OTHERS.split() if not word.isascii())


def separated(text: str) -> list[str]:
    """The purchases in a run of words, if each ends in one that is known; or else the text as it is."""
    counted, words = set(_COUNTED.split()), text.split()
    known, lower = counted.union(_UNCOUNTED.split()), [word.lower() for word in words]
    if not all(map(str.isalpha, words)) or not known.issuperset(lower[-1:]):
        return [text]
    things = [words[:1]]
    for word, before in zip(words[1:], lower, strict=False):
        both = f"{before} {word.lower()}"
        is_next = word.lower() in known and before in known and not re.fullmatch(_COMPOUNDS, both)
        if re.fullmatch("(?i)for|with|of|in|on|or|and|n|from|to|at|no|not|without", word):
            return [text]
        if is_next or before in counted:
            things.append([])
        things[-1].append(word)
    return [" ".join(thing) for thing in things] if things[1:] else [text]
