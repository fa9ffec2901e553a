"""The words with which people speak of their events and reminders, beside those of the titles."""

from .entries import EVENT, REMINDER


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


def _groups(*texts: str) -> dict[str, str]:
    """Each word, with the first of its group."""
    return {word: text.split()[0] for text in texts for word in text.split()}


FILLERS = _words(
    "a an the my our your his her their to of for with w at on in about s and or vs re that this these those it its "
    "them i we me is are was were be been has have had ve all every both from by "
    "的 了 我 我们 个 那 这 和 跟 与 去 要 把 给 在 是 都 子 一下 已经 刚才 那边 这边 条 场 次 节 些 所有 全部 一个"
)

# Words that name the kind of thing, never one of them.
KIND_WORDS = {
    EVENT: _words(
        "event entry item calendar schedule plan everything anything stuff thing one series "
        "日程 事件 活动 安排 日历 行程 事 事情 事儿"
    ),
    REMINDER: _words(
        "reminder task todo item list everything anything stuff thing one alert notification "
        "提醒 事项 任务 待办 清单 列表 事 事情 事儿"
    ),
}

MEETING = _words("meeting mtg 会 会议 开会")
ALARM = _words("alarm timer 闹钟 闹铃 计时器 倒计时")
FIRST = _words("next first upcoming 下个 下一个 下一场 下一节 下次 下一次 第一个 第一场")
LAST = _words("last final 最后")
PARTICLES = _words(
    "up off out back done already just do did go went make made take took came arrived sorted finished completed "
    "handled dealt 好 完 过 掉 已 做 办 弄 上 搞定 完成 处理"
)
# Words that may be in a title, and may be said of any item of the kind.
LOOSE_WORDS = {
    EVENT: MEETING | FIRST | LAST | _words("appointment appt apt booking slot block 预约 约"),
    REMINDER: ALARM | FIRST | LAST,
}

# Words that say what is done, but not with whom or to what. One of another group speaks against a title.
ACTIVITIES = _groups(
    "meal lunch dinner breakfast brunch supper coffee drinks 吃饭 饭 饭局 顿 聚餐 午饭 午餐 晚饭 晚餐 早饭 早餐",
    "lesson class session course practice training rehearsal 课 课程 上课 培训 训练",
    "game match 比赛 球赛",
    "party celebration 聚会 派对",
    "trip travel vacation holiday 出差 旅行 旅游",
    "visit checkup exam consult consultation 拜访 复查 复诊 检查",
    "call phone ring zoom chat 电话 打电话 回电话 通话",
    "send post mail ship email text submit file 发 寄 提交 发送",
    "buy get order pick collect fetch grab purchase 买 取 拿 订 购买",
    "pay payment settle 交 缴 付 支付",
)
OUTING = r"(?i)\b(?:break|getaway|stay|weekend|week|away|tour|hols|going)\b|[行游玩趟]"  # loose words for a trip
KINDRED = _words("trip visit lesson"), _words("meal party")  # activities that people call by each other's names
OCCASIONS = _words(
    "wedding funeral birthday bday anniversary graduation interview surgery flight"
)  # go by no other name
LEISURE = _words("meal lesson game party trip")  # the activities that nobody calls a meeting

SYNONYMS = _groups(
    "meeting mtg",
    "appointment appt apt",
    "lesson class",
    "game match",
    "dinner supper",
    "call phone ring",
    "doctor dr doc gp",
    "dentist dental",
    "haircut barber hairdresser hair",
    "mom mum mother mam mama mommy mummy",
    "dad father daddy papa",
    "birthday bday",
    "trash garbage rubbish bin",
    "medicine medication meds pill tablet",
    "workout gym",
    "flight fly plane",
    "concert gig",
    "holiday vacation",
    "quiz trivia",
    "optician optometrist eye",
    "shift work",
    "lawyer solicitor attorney",
    "parcel package",
    "vaccine vaccination jab",
    "吃饭 饭 饭局 顿 聚餐 午饭 午餐 晚饭 晚餐",
    "电话 打电话 回电话 通话",
    "课 课程 上课",
    "会 会议 开会",
    "比赛 球赛",
    "复查 复诊",
    "妈 妈妈 母亲 老妈",
    "爸 爸爸 父亲 老爸",
    "生日 大寿",
    "航班 飞机",
    "理发 剃头 剪头 剪发 剪头发",
    "牙 看牙 牙医 牙科 洗牙",
    "扫墓 上坟",
    "快递 包裹",
    "房贷 月供",
    "燃气 煤气 天然气",
    "疫苗 预防针",
    "旅游 旅行",
)

# A surname with one of these is one word, so that 李总 is not found in 马总.
SURNAMES = (
    "王李张刘陈杨黄赵吴周徐孙马朱胡郭何高林罗郑梁谢宋唐许韩冯邓曹彭曾肖田董袁潘于蒋蔡余杜叶程苏魏吕丁任沈姚卢姜崔钟谭陆汪范金石廖贾"
    "夏韦傅方白邹孟熊秦邱江尹薛闫段雷侯龙史陶黎贺顾毛郝龚邵万钱严覃武戴莫孔向汤"
)
HONORIFICS = _words("总 老师 经理 医生 大夫 主任 院长 校长 教授 律师 师傅 教练 阿姨 叔 哥 姐 先生 女士 老板")
