"""The words that people put around a name when they ask for a file.

They raise the rows that fit, and hide none. Write Chinese in simplified characters and English in
the singular, with _ for a space. Months and numerals are in support/language, as names have them.
"""

# These say nothing of which file is meant. One character is listed only if few words have it.
FILLER = """
    的 了 吗 呢 吧 啊 呀 哦 嘛 么 啦 哈 呗 咯 嗯 哎 诶 唉 嘞 哇 着 过 我 你 您 他 她 它 咱 俺 这 那
    哪 啥 谁 个 份 些 把 给 在 是 有 和 跟 与 就 都 也 还 又 再 请 帮 找 要 里 来 去 叫 让 被 到 从
    发 看 用 放 存 想 能 得 第 版 啰 噢 喔 我们 你们 咱们 他们 自己 这个 那个 哪个 这份 那份
    哪份 这张 那张 哪张 几张 这些 那些 一个 一份 一张 一下 一些 一遍 一次 一眼 那段 那篇 那首 那本
    那部 那封 那条 那套 那批 那堆 那页 这段 这篇 那版 这版 一版 版本 帮我 帮忙 替我 麻烦 请问 谢谢
    多谢 拜托 你好 赶紧 赶快 快点 马上 直接 顺便 给我 给下 给我下 发我下 发我 发给 发来 发下 发一下
    发过来 发回 发到 发群里 群里 传给 转给 转发 甩给 丢给 扔给 找找 找到 找出 找下 找不到 翻翻 翻出
    翻一下 调出 出来 过来 回来 起来 下来 查一下 查查 查下 看看 看一下 看下 瞅 瞅瞅 瞧瞧 搜一下 搜下
    搜索 打开 拿 拿来 哪里 哪儿 哪去 在哪 放哪 放在 存哪 存在 什么 怎么 多少 是不是 要不要 有没有
    在不在 还有 还在 留着 来着 记得 好像 应该 大概 可能 需要 想要 想看 能不能 可以 就是 就行 就好
    时候 那会儿 那会 文件 东西 玩意 玩意儿 内容 路径 位置 名字 电子版 格式 单子 情况 整个 几个 几份
    关于 相关 有关 里面 里边 里头 下面 底下 那边 那里 那儿 这边 这里 文件夹里 文件夹下 文件夹中
    目录里 目录下 目录中
    们 咋 文件夹下面 文件夹里面 目录下面 目录里面
    a about again all also am an and any anywhere are around as at be been before but by called can
    could d did dig do does file find for from get give go going got grab had has have hello help
    here hey hi how i if in inside into is it its just keep kept last let like ll located location
    look looking m me mine my named need of ok okay on once one open opened or our out over path
    please pls plz pull put re remember resend s see send share show so some something somewhere
    still stuff t thank thanks that the their them then there these they thing this those thx to u
    under up us use ve version want was we were what when where which who will with worked working
    would you your
"""
# Those that change the sense of a word right after them: 给张三的借条 is not 张三的借条.
BEARING = "给 before last all"
# Light verbs and the like. Each says little when it is a word by itself, as in 算绩点.
LIGHT = "算加签留拉开交提念办传定好完几急转丢玩排记拍打起整快先回问讲说为对按换成收带挑拿剩号"

# A closing clause that says who wants the file or why, and nothing of which it is.
REASON = (
    r"(?<=[\s,。!?])[^\s,。!?的版不别\d]{0,8}?(?P<verb>"
    r"(?<=\S)(?:要|想|等着|急着)(?:用|看|借|交|带|打印|存档|核对|参考)?|(?<=我)再?(?:看|打印?)"
    r"|[用印写发](?:完|满)了|(?:找不到|删掉|误删|弄丢|打不开)了"
    r")(?:看|一?[下张份遍])?[了呢啊。!]*$"
)

# Each names kinds or roles of support/file_types.py, or extensions.
KINDS = {
    "表格 表 电子表格 工作表 工作簿 excel spreadsheet sheet workbook table": "sheet",
    "文档 文稿 稿子 文章 document doc": "document pdf",
    "word": ".docx .doc",
    "文本 text": "document",
    "markdown": ".md",
    "幻灯片 演示文稿 课件 ppt powerpoint slide deck presentation": "slides",
    "pdf": "pdf",
    "图 图片 图像 照片 相片 图表 picture pic photo image chart plot graph diagram figure": "image",
    "动图": ".gif",
    "视频 录像 影片 短片 video clip footage": "video",
    "音频 语音 audio voice": "audio",
    "录音 recording": "audio video",
    "压缩包 压缩文件 zip archive tarball": "archive",
    "电子书 ebook": "ebook pdf",
    "字幕 subtitle": "subtitles",
    "安装包 安装程序 installer": "installer",
    "字体 font": "font",
    "脚本 script": "script",
    "python": ".py",
    "shell bash": ".sh",
    "javascript": ".js",
    "typescript": ".ts",
    "notebook jupyter": ".ipynb",
    "网页 webpage": "webpage",
    "文件夹 目录 folder directory dir repo repository": "folder",
    "代码 源码 程序 code source_code": "code",
    "配置 设置 配置文件 config configuration conf setting": "config",
    "日志 log logfile": "log",
    "数据库 database db": "db",
}
# Those that name a format. Any file of the kind is listed, but only this is sure.
FORMATS = {
    "excel": ".xlsx .xls .xlsm .xlsb",
    "word": ".docx .doc",
    "ppt": ".pptx .ppt",
    "pdf": ".pdf",
    "zip": ".zip",
    **dict.fromkeys(("视频", "录像", "video"), "video"),
    **dict.fromkeys(("音频", "录音", "audio"), "audio"),
    **dict.fromkeys(("照片", "photo"), ".jpg .jpeg .png .heic .heif .webp"),
}
# A name may end in one of these where the request says only 表 or "chart", as a pattern.
ANY_FILE = "analysis|summary|report|list|data|table|sheet|chart|plot|script|slide|表格?|图片?|脚本"
# Each says what is in a file, and so hints at its kind. Not every picture is a poster.
HINTS = {
    "笔记 note": "document",
    "扫描件 scan": "pdf image",
    "合影 合照 截图 截屏 海报 壁纸 头像 表情包 图标 screenshot wallpaper poster icon": "image",
    "录屏 电影 movie film screencast": "video",
    "音乐 歌 歌曲 播客 music song podcast": "audio",
    "打包 归档 存档 备份 backup": "archive",
    "小说 book novel": "ebook pdf",
    "歌词 lyric": "subtitles",
    "仓库": "folder",
    "报错": "log",
}

# Each says that the agent wrote the file, was sent it, or sent it.
WRITES = {
    "改 改过 改好 改完 修改 改动 编辑 更新 写 写好 做 做好 做成 弄 搞 画 生成 创建"
    " 新建 导出 输出 下载 下的 保存 存下 整理 转换 转成 合并 解压 剪 录 爬 changed"
    " edited modified updated fixed wrote written made created drew drawn plotted"
    " generated produced built exported downloaded saved converted merged extracted"
    " rendered": "written",
    "收到 我发 我传 发你 发给你 传给你 传你 转你 转给你 丢给你 扔给你 给你 发来的"
    " 上传 sent received uploaded attached attachment gave_you send_you give_you": "received",
    "you_sent you_just_sent you_have_sent you_shared did_you_send you_gave_me": "sent",
}
# These say so only after "we", "you" or "I", since they are nouns too.
WRITING = (
    "change edit modify update fix write make create draw plot generate produce build export"
    " download save convert merge extract render"
)
# These say that it has been used, which a path from an imported list has not.
EARLIER = """
    上次 上回 之前 以前 先前 当时 那次 那回 那天 用过 看过
    earlier previous previously last_time used
"""
# Each picks one of several versions.
ORDERS = {
    "最后一版 最后一次 最后一稿 最新一版"
    " 最新 最后 最终 最终版 定稿 终稿 新的 新版 新版本 后来 现在 目前 当前 最近一次"
    " 最近一版 latest newest most_recent final current new newer": "newest",
    "第一次 头一次"
    " 最早 最初 最旧 最老 最开始 一开始 旧的 老的 旧版 老版 旧版本 老版本 原来 原先"
    " 原版 原始 初版 初稿 第一版 第一稿 改之前 改前 没改 没改过 oldest earliest"
    " old older original first_version": "oldest",
    "上一版 上版 上一稿 上个版本 上一版本 上一个版本 前一版 前一稿 前一个版本 之前那版 之前那一版"
    " 之前的版本 前面那版 前面那一版 倒数第二 倒数第二版 倒数第二稿 倒数第二个 倒数第二份 倒数第2版"
    " previous_version previous_draft previous_revision previous_one prev_version prior_version"
    " earlier_version version_before draft_before one_before second_to_last second_last"
    " next_to_last second_newest second_latest second_most_recent penultimate last_but_one"
    " before_the_latest before_the_newest before_the_final before_final before_last"
    " one_version_back 最新版之前 最终版之前 定稿之前 定稿前": "previous",
    "上上版 上上一版 上上个版本 上上稿 倒数第三 倒数第三版 倒数第三稿 倒数第三个 third_to_last"
    " two_versions_ago two_versions_back": "two_back",
    "最大 体积最大 最占空间 最占地方 最占内存 大的那个 大一点 大文件 largest biggest heaviest"
    " larger bigger most_space": "largest",
    "最小 体积最小 小的那个 小一点 smallest tiniest smaller least_space": "smallest",
}
# One without these, such as 旧的 or "bigger", tells only two files apart.
SUPERLATIVE = r"最|[第头]一|est\b|most|least"
# How many versions each goes back from the newest.
STEPS_BACK = {"previous": 1, "two_back": 2}
# Those of them that a name would have, if the file were that version.
STAGES = "最终 最终版 定稿 终稿 final 初版 初稿 第一版 第一稿 first_version"
# A folder, a note or an extension with one of these holds something other than the file itself.
SET_ASIDE = (
    "废|已?[过失][期效]|无效|取消|注销|撤[销回]|驳回|退回|被?拒|落选|淘汰|失败|错误|有误|损坏"
    "|删除|回收站|垃圾|[勿弃停不]用|不要|^旧|旧[版的]|历史版本|草稿|初稿|模[板版]|样[本例张稿]"
    "|示例|范[本文]|空白|答案|缩略图|预览|^[未待]"
    r"|(?:^|(?<=[._ -])(?=[a-z]+$))(?:old|draft|wip|template|sample|example|demo|dummy|fake|blank"
    r"|void(?:ed)?|cancell?ed|rejected|declined|revoked|withdrawn|expired|invalid|failed|wrong"
    r"|broken|obsolete|outdated|deprecated|superseded|retired|discarded|trash|deleted|pending"
    r"|un[a-z]+ed|unpaid|answer|solution|preview|thumb(?:nail)?)s?(?![a-z])"
    r"|(?<=\.)(?:bak|tmp|orig|swp|part|crdownload|download|torrent|lnk|url|md5|sha\d+|sig)$"
)

# The word after one of these is what the file is not.
NEGATIONS = """
    不 没 不要 不是 不用 不需要 不想要 不含 不带 别给 别发 别拿 除了 排除 没有
    not without except excluding with_no
"""
# How a name says that the file is not so.
DENIALS = "不 未 非 无 没 没有 不含 不带 no_ not_ non_ un without_"
# The word before one of these is, unless another follows.
DISMISSALS = "不要 不用 不需要 不要了 不用了 就算了 除外"
# These may stand between. Other filler ends it: 没有找到合同 still asks for a 合同.
AROUND_NEGATION = "那 那个 这个 那份 那张 那版 我 给我 发 发我 的 就 the a an that this any"
# A name may have what follows one of these first: 简历_刘洋 for 刘洋的简历.
PIVOTS = "的 那个 那份 那张 of for"
# In a long message, the clause with one of these is the request.
POINTERS = """
    把 那个 那份 那张 那段 那篇 那首 那本 那封 一份 一张 发我 发来 给我 找 找找 找出 找下 翻翻 在哪
    还在
    that send find where need
"""

# Monday first. Alone, each is the last such day.
WEEKDAYS = (
    "一 monday",
    "二 tuesday",
    "三 wednesday",
    "四 thursday",
    "五 friday",
    "六 saturday",
    "日 天 sunday",
)
UNITS = {
    "天 day": "day",
    "周 星期 个星期 礼拜 个礼拜 week": "week",
    "个月 month": "month",
    "年 year": "year",
}

# These mean today, and above all its last few minutes.
JUST_NOW = "刚才 刚刚 刚 方才 just_now"
# Each stands for whole days, weeks and so on: the unit, and from and to how many ago.
TIMES = {
    "今天 今日 今儿 今早 今晨 今晚 今夜 today tonight"
    f" this_morning this_afternoon this_evening {JUST_NOW}": ("day", 0, 0),
    "昨天 昨日 昨晚 昨夜 昨早 昨儿 yesterday last_night": ("day", 1, 1),
    "前天 前日 前晚 day_before_yesterday the_day_before_yesterday": ("day", 2, 2),
    "大前天": ("day", 3, 3),
    "前两天 前几天 几天前 the_other_day few_days_ago couple_of_days_ago": ("day", 6, 1),
    "最近 这两天 这几天 近期 recent recently lately": ("day", 6, 0),
    "半个月前": ("day", 20, 10),
    "这周 本周 这星期 这个星期 这礼拜 这个礼拜 this_week": ("week", 0, 0),
    "上周 上星期 上个星期 上礼拜 上个礼拜 上一周 last_week previous_week": ("week", 1, 1),
    "上上周 上上个星期": ("week", 2, 2),
    "这个月 这月 本月 this_month": ("month", 0, 0),
    "上个月 上月 上一个月 last_month previous_month": ("month", 1, 1),
    "上上个月": ("month", 2, 2),
    "本季度 这季度 这个季度 这一季度 当季 this_quarter current_quarter": ("quarter", 0, 0),
    "上季度 上个季度 上一季度 上一个季度 前一季度 last_quarter previous_quarter": ("quarter", 1, 1),
    "上上季度 上上个季度 quarter_before_last two_quarters_ago": ("quarter", 2, 2),
    "下季度 下个季度 下一季度 next_quarter": ("quarter", -1, -1),
    "后天": ("day", -2, -2),
    "明天 明早 明晚 tomorrow": ("day", -1, -1),
    "下周 下星期 下个星期 next_week": ("week", -1, -1),
    "下个月 下月 next_month": ("month", -1, -1),
    "明年 next_year": ("year", -1, -1),
    "今年 this_year": ("year", 0, 0),
    "去年 上一年 上年度 last_year previous_year": ("year", 1, 1),
    "前年": ("year", 2, 2),
}
# The parts of a day, from and to how many hours after its midnight.
HOURS = {
    "凌晨 dawn": (0, 6),
    "早上 早晨 清晨 一早 早 晨 上午 morning": (4, 12),
    "中午 午饭时 noon midday lunchtime": (11, 14),
    "下午 afternoon": (12, 18),
    "傍晚": (17, 20),
    "晚上 晚间 晚 evening night": (18, 29),
    "夜里 夜间 深夜 半夜 夜 midnight": (21, 29),
}
