"""The names by which people give a time zone."""

from datetime import timedelta, timezone

from assistant.dates.chart import Rule
from assistant.dates.said import Said, join, same, sure

# A zone; its abbreviations; the places that it is called after, in English and in Chinese.
_ZONES = """
UTC; utc|gmt|zulu|z; greenwich|universal; 格林尼治|格林威治|世界|协调世界
America/New_York; est|edt|et|eastern; east_coast|ny|nyc|new_york|boston|miami|dc; 纽约|美东|美国东部|波士顿
America/New_York; ; atlanta|florida|washington|philadelphia|philly|us_eastern; 华盛顿|东部
America/Chicago; cdt|ct|central; chicago|texas|dallas|houston|austin|us_central; 芝加哥|美中|美国中部|休斯顿|德州
America/Denver; mst|mdt|mt|mountain; denver|colorado|utah; 丹佛
America/Los_Angeles; pst|pdt|pt|pacific; west_coast|la|los_angeles|sf|san_francisco; 洛杉矶|旧金山|西雅图
America/Los_Angeles; ; seattle|california|vegas|las_vegas|portland|san_diego; 加州|美西|美国西部|太平洋|硅谷|湾区
America/Phoenix; ; phoenix|arizona; 凤凰城
America/Anchorage; akst|akdt; anchorage|alaska; 阿拉斯加
Pacific/Honolulu; hst; honolulu|hawaii; 夏威夷
America/Toronto; ; toronto|montreal|ottawa; 多伦多|蒙特利尔
America/Vancouver; ; vancouver; 温哥华
America/Edmonton; ; edmonton|calgary; 卡尔加里
America/Halifax; adt; halifax|atlantic;
America/Mexico_City; ; mexico|mexico_city; 墨西哥|墨西哥城
America/Bogota; ; bogota|colombia; 哥伦比亚
America/Lima; ; lima|peru; 秘鲁
America/Santiago; ; santiago|chile; 智利
America/Sao_Paulo; brt; sao_paulo|rio|brazil; 圣保罗|巴西
America/Argentina/Buenos_Aires; ; buenos_aires|argentina; 阿根廷
Europe/London; bst; london|uk|british|england|manchester|edinburgh|scotland; 伦敦|英国
Europe/Dublin; ; dublin|ireland|irish; 都柏林|爱尔兰
Europe/Lisbon; ; lisbon|portugal; 里斯本|葡萄牙
Europe/Paris; cet|cest; paris|france|french|central_european; 巴黎|法国|中欧|欧洲中部
Europe/Berlin; ; berlin|munich|frankfurt|hamburg|germany|german; 柏林|慕尼黑|法兰克福|德国
Europe/Madrid; ; madrid|barcelona|spain|spanish; 马德里|巴塞罗那|西班牙
Europe/Rome; ; rome|milan|italy|italian; 罗马|米兰|意大利
Europe/Amsterdam; ; amsterdam|netherlands|dutch; 阿姆斯特丹|荷兰
Europe/Brussels; ; brussels|belgium; 布鲁塞尔|比利时
Europe/Zurich; ; zurich|geneva|switzerland|swiss; 苏黎世|日内瓦|瑞士
Europe/Vienna; ; vienna|austria; 维也纳|奥地利
Europe/Stockholm; ; stockholm|sweden|swedish; 斯德哥尔摩|瑞典
Europe/Oslo; ; oslo|norway; 挪威
Europe/Copenhagen; ; copenhagen|denmark; 哥本哈根|丹麦
Europe/Warsaw; ; warsaw|poland|polish; 华沙|波兰
Europe/Prague; ; prague; 布拉格|捷克
Europe/Helsinki; ; helsinki|finland; 赫尔辛基|芬兰
Europe/Athens; eet|eest; athens|greece|greek; 雅典|希腊
Europe/Kyiv; ; kyiv|kiev|ukraine; 基辅|乌克兰
Europe/Istanbul; ; istanbul|turkey; 伊斯坦布尔|土耳其
Europe/Moscow; msk; moscow; 莫斯科
Africa/Cairo; ; cairo|egypt; 开罗|埃及
Africa/Lagos; wat; lagos|nigeria; 尼日利亚
Africa/Accra; ; accra|ghana; 加纳
Africa/Nairobi; ; nairobi|kenya; 内罗毕|肯尼亚
Africa/Johannesburg; sast; johannesburg|joburg|cape_town|south_africa; 南非
Asia/Jerusalem; ; jerusalem|tel_aviv|israel; 以色列
Asia/Riyadh; ; riyadh|saudi; 利雅得|沙特
Asia/Dubai; gst; dubai|abu_dhabi|uae; 迪拜|阿联酋
Asia/Karachi; pkt; karachi|lahore|pakistan; 巴基斯坦
Asia/Kolkata; ist; india|indian|delhi|new_delhi|mumbai|bangalore|bengaluru|chennai|hyderabad|pune; 印度|新德里|孟买
Asia/Dhaka; ; dhaka|bangladesh; 孟加拉
Asia/Bangkok; ict; bangkok|thailand|thai; 曼谷|泰国
Asia/Ho_Chi_Minh; ; hanoi|saigon|vietnam; 河内|越南
Asia/Jakarta; wib; jakarta; 雅加达
Asia/Singapore; sgt; singapore; 新加坡
Asia/Kuala_Lumpur; ; kl|kuala_lumpur|malaysia; 吉隆坡|马来西亚
Asia/Manila; pht; manila|philippines|philippine; 马尼拉|菲律宾
Asia/Shanghai; ; beijing|shanghai|shenzhen|china; 北京|上海|中国|国内
Asia/Hong_Kong; hkt; hong_kong|hk; 香港
Asia/Taipei; ; taipei|taiwan; 台北|台湾
Asia/Seoul; kst; seoul|korea|korean; 首尔|韩国
Asia/Tokyo; jst; tokyo|osaka|japan|japanese; 东京|大阪|日本
Australia/Perth; awst; perth; 珀斯
Australia/Adelaide; acst|acdt; adelaide; 阿德莱德
Australia/Brisbane; ; brisbane|queensland; 布里斯班
Australia/Sydney; aest|aedt|aet; sydney|canberra; 悉尼|澳洲|澳大利亚
Australia/Melbourne; ; melbourne; 墨尔本
Pacific/Auckland; nzst|nzdt|nzt; auckland|wellington|nz|new_zealand; 奥克兰|新西兰
"""


def _offset(sign: int, figures: str) -> timezone | None:
    hours, _, minutes = (
        figures.partition(":") if len(figures) != 4 or ":" in figures else (figures[:2], "", figures[2:])
    )
    offset = timedelta(hours=int(hours), minutes=int(minutes[:3] or 0))
    return timezone(sign * offset) if offset <= timedelta(hours=14) else None


def _in_zone(said: Said, zone: str) -> Said | None:
    return sure(said, {"zone": zone}) if "clock" in said else None


RULES = [
    *(
        Rule(symbol, names, zone)
        for zone, *columns in (line.split(";") for line in _ZONES.strip().splitlines())
        for symbol, names in zip(("ZONE", "PLACE", "DIFANG"), columns, strict=True)
        if names.strip()
    ),
    Rule("ZONE", "cst", "CST"),  # China or Chicago, whichever is the nearer to the user
    Rule("ZONE", "ZONE|PLACE standard|daylight|summer|local|'_s? time; DIFANG 当地|那边|的|标准? 时间", same),
    Rule("ZONE", "utc|gmt + DIGITS|COLONED", lambda figures: _offset(1, figures), -9),
    Rule("ZONE", "utc|gmt - DIGITS|COLONED", lambda figures: _offset(-1, figures), -9),
    Rule("POINT", "POINT ZONE", _in_zone),
    Rule("POINT", "DIFANG 当地|那边|的|标准? 时间", lambda zone: {"zone": zone}),
    Rule("LOOSE", "in? ZONE|PLACE|DIFANG", lambda zone: {"zone": zone}),
    Rule("LOOSE", "ZONE PHRASE", lambda zone, said: join(said, {"zone": zone})),
]
