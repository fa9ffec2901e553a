"""English words for numbers, days and units."""

from assistant.dates import clocks as c
from assistant.dates import meanings as m
from assistant.dates.chart import Rule, lexicon
from assistant.dates.said import same

ABOUT = "about|around|approximately|roughly|exactly|like|just"
_ONES = "one two three four five six seven eight nine"
_TEENS = "ten eleven twelve thirteen fourteen fifteen sixteen seventeen eighteen nineteen"
_TENS = "twenty thirty forty|fourty fifty sixty seventy eighty ninety"
_FIRSTS = "first second third fourth fifth sixth seventh eighth ninth|nineth"
_TENTHS = "tenth eleventh twelfth|twelth thirteenth fourteenth fifteenth sixteenth seventeenth eighteenth nineteenth"
_MONTHS = (
    "january|jan|janurary february|feb|febuary march|mar april|apr may june|jun july|jul august|aug"
    " september|sept|sep october|oct november|nov december|dec"
)
_WEEKDAYS = "monday tuesday wednesday thursday friday saturday sunday"
_SHORT_WEEKDAYS = (
    "mon|munday tue|tues|teusday wed|weds|wedn|wensday|wednsday|wendsday|wedensday thu|thur|thurs|thrusday|thurday"
    " fri|firday|fridy sat|saterday|satuday sun"
)
_TOMORROW = (
    "tomorrow|tomorrows|tmrw|tmr|tmw|tmrow|tmro|tmoro|tmrrw|tmrws|tomo|tomoz|tomm|tomoro|tomorow|tommorow|tommorrow"
    "|tomorro|tomrrow|2_morrow|2_moro|2_mrw"
)


def _counting(symbol: str, words: str, first: int, step: int = 1) -> list[Rule]:
    return [Rule(symbol, word, first + step * index) for index, word in enumerate(words.split())]


RULES = [
    *_counting("ONES", _ONES, 1),
    *_counting("SPELT", _TEENS, 10),
    *_counting("TENS", _TENS, 20, 10),
    Rule("SPELT", "ONES|TENS", same, 0),
    Rule("SPELT", "TENS -? ONES", lambda tens, ones: tens + ones, 0),
    Rule("NUMBER", "SPELT", same, 0),
    Rule("NUMBER", "a hundred; a hundred and? SPELT", lambda rest=0: 100 + rest),
    Rule("NUMBER", "ONES hundred; ONES hundred and? SPELT", lambda hundreds, rest=0: 100 * hundreds + rest),
    *_counting("FIRSTS", _FIRSTS, 1),
    *_counting("NTH", _TENTHS, 10),
    *_counting("NTH", "twentieth thirtieth", 20, 10),
    Rule("NTH", "FIRSTS", same),
    Rule("NTH", "TENS -? FIRSTS", lambda tens, ones: tens + ones, 0),
    Rule("NTH", "DIGITS st|nd|rd|th", int),
    *_counting("MONTH", _MONTHS, 1),
    *_counting("WEEKDAY", _WEEKDAYS, 0),
    *_counting("WEEKDAY", _SHORT_WEEKDAYS, 0),
    *_counting("PLURAL", _WEEKDAYS.replace("day", "days"), 0),
    *lexicon("AMOUNT", {"a|an": 1, "a? couple of?": 2, "a? few; several": 3, "half a|an?; a half": 0.5}),
    Rule("AMOUNT", "SLASHED of? a|an?", {"1/2": 0.5, "1/4": 0.25, "3/4": 0.75}.get),
    *lexicon("UNIT", {"second|seconds|sec|secs": m.SECOND, "minute|minutes|min|mins|mn|minuts|mintues": m.MINUTE}),
    *lexicon("UNIT", {"hour|hours|hr|hrs": m.ONE_HOUR, "day|days|night|nights": m.ONE_DAY}),
    *lexicon("UNIT", {"week|weeks|wk|wks": m.WEEK, "fortnight|fortnights": m.FORTNIGHT}),
    *lexicon("UNIT", {"month|months|mo|mos|mth|mths": m.MONTH, "year|years|yr|yrs": m.YEAR}),
    Rule("UNIT", "business|working|work day|days; workday|workdays|weekdays", m.WORKDAY),
    *lexicon("LETTER", {"s": m.SECOND, "m": m.MINUTE, "h": m.ONE_HOUR, "d": m.ONE_DAY, "w": m.WEEK}),
    *lexicon("PERIOD", {"week|weeks|wk": "week", "month|months|mo|mth": "month"}),
    *lexicon("PERIOD", {"quarter|qtr": "quarter", "year|years|yr": "year"}),
    *lexicon("STEP", {"this|current|the_current|this_current|this_same": 0, "the? next|following|nxt; this next": 1}),
    *lexicon("STEP", {"the|this? coming|upcoming": 1, "last; the|this? previous|past; the last": -1}),
    *lexicon("HALF", {"am|a_m|a_._m|a_._m_.|._am": False, "pm|p_m|p_._m|p_._m_.|._pm": True}),
    *lexicon(
        "POINT",
        {
            "today|todays|tody|tday|tdy; this day; later|earlier today": m.TODAY,
            _TOMORROW: m.offset("day", 1),
            "yesterday|yesterdays|yday|yest": m.offset("day", -1),
            f"the? day after {_TOMORROW}; overmorrow": m.offset("day", 2),
            "the? day before yesterday": m.offset("day", -2),
            "later? tonight|tonights|tonite|2_nite|tn|tonght": m.in_part(c.NIGHT, 0),
            "right|just? now; at the moment; at present": m.NOW,
            "eow": {"portion": "end", "offset": ("week", 0)},
            "eom": {"portion": "end", "offset": ("month", 0)},
            "eoy": {"portion": "end", "offset": ("year", 0)},
            "this time": {"this_time": True},
        },
    ),
    *lexicon(
        "PART",
        {
            "morning|morn|forenoon|mornin": m.in_part(c.MORNING),
            "early in_the|-? morning; breakfast time; at|with breakfast; dawn|sunrise|daybreak": m.in_part(c.DAWN),
            "first|1_st thing in_the_morning?; before work|school|breakfast": m.in_part(c.FIRST_THING),
            "after breakfast": m.in_part(c.AFTER_BREAKFAST),
            "just? before lunch|lunchtime": m.in_part(c.LATE_MORNING),
            "just|right|straight? after lunch|lunchtime": m.in_part(c.AFTER_LUNCH),
            "just|right|straight? after school": m.in_part(c.AFTER_SCHOOL),
            "just|right|straight? after work|hours": m.in_part(c.AFTER_WORK),
            "just|right|straight? after dinner|supper|tea": m.in_part(c.AFTER_DINNER),
            "at|over|during|around lunch; my? lunch break|hour": m.in_part(c.MIDDAY),
            "at|before|around|with dinner|supper; teatime|tea_time|suppertime|supper_time": m.in_part(c.DUSK),
            "before bed|bedtime; bed time; last thing at_night?": m.in_part(c.LATE_NIGHT),
            "late|mid in_the|-? morning; midmorning": m.in_part(c.LATE_MORNING),
            "lunchtime|lunch_time|lunch_-_time; the? middle of the day": m.in_part(c.MIDDAY),
            "daytime; during the day": m.in_part(c.DAYTIME),
            "early in_the|-? afternoon": m.in_part(c.EARLY_AFTERNOON),
            "mid|mid_-|the_middle_of_the? afternoon|arvo|aft|aftn; midafternoon": m.in_part(c.AFTERNOON),
            "late in_the|-? afternoon": m.in_part(c.LATE_AFTERNOON),
            "early in_the|-? evening; dusk|sunset; dinnertime|dinner_time": m.in_part(c.DUSK),
            "mid|mid_-? evening|eve|evenin": m.in_part(c.EVENING),
            "the? middle of the night": m.in_part(c.SMALL_HOURS),
            "night|nite|overnight|nighttime": m.in_part(c.NIGHT),
            "late in_the|at|-? night|evening; bedtime": m.in_part(c.LATE_NIGHT),
        },
    ),
    *lexicon(
        "CLOCK",
        {
            "12|twelve|12_o_'_clock? noon|midday|mid_-_day|mid_day|noontime|noonish": m.clock(12, certain=True),
            "12|twelve|12_o_'_clock? midnight|mid_night|mid_-_night": m.clock(24),
            "the? end of the? work|business|working? day; eod|cob|eob; close|end of business|play": m.END_OF_WORK,
        },
    ),
    *lexicon(
        "HOLIDAY",
        {
            "new year_'_s|years day?; the? new year day?": m.yearly(1, 1),
            "new year_'_s|years|year eve; nye": m.yearly(12, 31),
            "valentine_'_s|valentines day?; valentine day": m.yearly(2, 14),
            "groundhog day": m.yearly(2, 2),
            "international? women_'_s|womens day": m.yearly(3, 8),
            "st|st_.|saint patrick_'_s|patricks|patrick|paddy_'_s|paddys day": m.yearly(3, 17),
            "april fools|fool_'_s|fools_' day?": m.yearly(4, 1),
            "earth day": m.yearly(4, 22),
            "may day; international workers|workers_' day": m.yearly(5, 1),
            "cinco de mayo": m.yearly(5, 5),
            "canada day": m.yearly(7, 1),
            "bastille day": m.yearly(7, 14),
            "all saints|saints_' day": m.yearly(11, 1),
            "bonfire night; guy fawkes night|day": m.yearly(11, 5),
            "juneteenth": m.yearly(6, 19),
            "independence day": {"holiday": ("^independence day", "US")},
            "halloween": m.yearly(10, 31),
            "columbus day": m.nth_weekday(10, 2, 0),
            "veterans|veterans_'|veteran_'_s|remembrance day": m.yearly(11, 11),
            "christmas|xmas eve": m.yearly(12, 24),
            "christmas|xmas day?": m.yearly(12, 25),
            "boxing day; st|st_.? stephen_'_s|stephens day": m.yearly(12, 26),
            "mlk|martin_luther_king jr|jr_.? day": m.nth_weekday(1, 3, 0),
            "presidents|presidents_'|president_'_s day": m.nth_weekday(2, 3, 0),
            "mother_'_s|mothers day": {**m.nth_weekday(5, 2, 6), "custom": "mother"},
            "mothering sunday": {"easter": -21},
            "shrove tuesday; pancake day; mardi gras": {"easter": -47},
            "memorial day": m.nth_weekday(5, -1, 0),
            "father_'_s|fathers day": {**m.nth_weekday(6, 3, 6), "custom": "father"},
            "labor|labour day": {"holiday": ("labou?r day|workers' day", "US")},
            "thanksgiving day?": {**m.nth_weekday(11, 4, 3), "custom": "thanksgiving"},
            "black friday": {**m.nth_weekday(11, 4, 3), "plus": m.ONE_DAY},
            "cyber monday": {**m.nth_weekday(11, 4, 3), "plus": m.ONE_DAY.times(4)},
            "ash wednesday": {"easter": -46},
            "palm sunday": {"easter": -7},
            "good friday": {"easter": -2},
            "easter sunday|day?": {"easter": 0},
            "easter monday": {"easter": 1},
            "chinese|lunar new year day?; the? spring festival; cny": m.lunar(1, 1),
            "chinese|lunar new year_'_s|years|year eve": m.lunar(12, 30),
            "the? lantern festival": m.lunar(1, 15),
            "the? dragon boat festival": m.lunar(5, 5),
            "the? mid_-_autumn|mid_autumn|moon festival": m.lunar(8, 15),
            "qingming|ching_ming festival?; tomb -? sweeping day": {"term": "清明"},
            "the? next? public|bank|federal holiday; the? next holiday": {"holiday": ("", "")},
            "the? early? may bank holiday": {"holiday": ("may day|early may", "GB")},
            "the? spring|late_may bank holiday": {"holiday": ("spring bank", "GB")},
            "the? summer|august bank holiday": {"holiday": ("summer bank", "GB")},
            "the? king_'_s|kings birthday": {"holiday": ("king's birthday", "")},
            "national day": {"holiday": ("^national day", "")},
            "victoria day": {"holiday": ("victoria day", "CA")},
            "australia day": m.yearly(1, 26),
            "waitangi day": m.yearly(2, 6),
            "anzac day": m.yearly(4, 25),
            "diwali|deepavali": {"holiday": ("diwali|deepavali", "IN")},
            "passover": {"holiday": ("^pesach$|^passover$", "IL")},
            "yom kippur": {"holiday": ("yom kippur$", "IL")},
            "rosh hashanah": {"holiday": ("rosh hashanah$", "IL")},
            "hanukkah|ramadan|eid": m.UNKNOWN,
        },
    ),
    *lexicon("PORTION", {"the? start|beginning of": "start", "the? middle of": "middle", "the? end of": "end"}),
    *lexicon("PORTION", {"early|earlier in?": "early", "mid -?": "middle", "late|later in?": "late"}),
    *lexicon("PORTION", {"the? first half of": "former", "the? second|latter half of": "latter"}),
    Rule("PORTION", "the? rest|remainder|remaining of", "rest"),
]
