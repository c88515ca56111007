"""What people say around a file when they send it or have it made.

The patterns are for text in simplified characters and lower case.
"""

# These tell what to do with it, or only agree. They do not say what it is.
HANDLING = """
    好的 好了 可以 行 对 对的 是的 没错 没问题 这样 就这样 继续 确认 确定 同意 开始 不错 辛苦 收下
    合成 合并 拼成 拼起来 弄成 变成 处理 识别 读 存着 存好 存档 收好 收着 记下 记着 记住 记一下 备用
    留底 保管 以后 回头 有用 画图 画个图 出图 做表 做个表 算一下 算下
    张 条 下 成 先 一 好 记 留 收 拼 几 传 拍
    yes yeah yep sure fine good great perfect ahead continue proceed confirm sound right
    make create write draw generate merge combine save store file_away read check later
"""

# A clause with one of these says outright what a file is, or what it is to be.
PRESENTS = (
    r"(?:这[个张份些]?|[上下]面|刚才那[个张份])是|\b(?:this is|these are|here is|here are|here's)\b"
)
ORDERS_ONE = (
    r"(?:[写做画拟]|生成)一?[个份张段封篇只]|\b(?:make|write|draw|create|draft) (?:me )?an?\b"
)
# One with these only talks, unless it has one of the next, which may tell of the file after all.
ONLY_TALKS = r"[帮请你吗呢吧了]|看|谢|\b(?:please|pls|you|thanks?|check|keep|save)\b"
MAY_DESCRIBE = (
    "是|[做写画弄搞出改转译换拼剪截编拟开列排]|生成|整理|[未没无非]"
    r"|\b(?:is|are|make|write|draw|create|draft|generate|turn|convert|translate|prepare|build)\b"
)
QUESTION = r"\?|[吗么]$|是不是"
# Whose it is may be all that tells two files apart: 他的简历 is not 我的简历.
ANOTHERS = r"[他她]们?的|\b(?:his|her|their)\b"

# A message with one of these begins something, and is no mere answer.
SETS_A_TASK = r"[把帮请写画做]|生成|\b(?:please|make|write|draw|create|can you)\b"
# It wants a file that is there already. 发我的 and 找的 tell where one came from.
ASKS_FOR = (
    r"(?:[发传]给?我|给我[发传]|找)(?!的)|再?[发传]一?[下遍次]|在哪|还[在有].{0,2}[吗不么]|呢\W*$"
    r"|\b(?:find|where|resend|send (?:me|it|the|that)|give me)\b"
)
# It takes back what was said or made.
CORRECTS = r"错了|不对|不是|[弄搞]混|\b(?:wrong|mistake|oops|not)\b"
# It wants the last result again, but otherwise.
REVISES = (
    rf"{CORRECTS}|[改换调]|再|重[新做画写]|太.{{1,4}}了|不够|不要|去掉|加上|一点"
    r"|\b(?:change|fix|instead|again|redo|too|more|less|[a-z]+er please)\b"
)
