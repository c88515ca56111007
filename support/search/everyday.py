"""The words that people put around a name when they ask for a file.

They raise the rows that fit, and hide none. Write Chinese in simplified characters and English in
the singular, with _ for a space. Months and numerals are in terms.py, since names have them too.
"""

from __future__ import annotations

# These say nothing of which file is meant.
FILLER = """
    的 了 吗 呢 吧 啊 呀 哦 嘛 么 着 过 我 你 他 她 它 咱 这 那 哪 个 份 张 些 把 给 在 是 有 和
    跟 与 就 都 也 还 又 再 请 帮 找 要 里 来 去 叫 让 被 到 从
    我们 你们 咱们 这个 那个 哪个 这份 那份 这张 那张 这些 那些 一个 一份 一张 一下 一些 那段 那篇
    那首 那本 那部 帮我 帮忙 麻烦 请问 谢谢 给我 发我 发给 发来 发一下 发过来 发到 发群里 群里
    找找 找到 找出 出来 过来 查一下 查查 看看 看一下 看下 看过 搜一下 搜索 打开 拿来 哪里 哪儿
    在哪 放哪 放在 存哪 存在 什么 怎么 有没有 还有 记得 好像 应该 大概 可能 需要 想要 想看 能不能
    可以 上次 上回 之前 以前 先前 当时 那次 那天 时候 原来 最新 最后 用过 文件 东西 路径 位置 名字
    关于 相关 有关 里面 下面 那边
    a about again all an and any are as at be been before but by called can could did do does
    earlier file find for from get give go had has have hello help here hi how i if in into is it
    its just keep kept last last_time latest let like located location look looking me mine my
    named need of on once one open opened or our path please previous previously pull put remember
    s see send share show so some something somewhere stuff t thank thanks that the their them
    then there these they thing this those to up us use used want was we were what when where
    which who will with worked working would you your
"""

# Each names kinds of file (kinds.py), roles (roles.py) or extensions.
KINDS = {
    "表格 表 电子表格 工作表 工作簿 excel spreadsheet sheet workbook table": "sheet",
    "文档 文稿 稿子 文章 document doc": "document pdf",
    "word": ".docx .doc",
    "笔记 文本 text": "document",
    "markdown": ".md",
    "幻灯片 演示文稿 课件 ppt powerpoint slide deck presentation": "slides",
    "pdf": "pdf",
    "扫描件 scan": "pdf image",
    "图 图片 图像 照片 相片 合影 合照 截图 截屏 图表 海报 壁纸 头像 表情包 picture pic photo image"
    " screenshot chart plot graph diagram wallpaper poster": "image",
    "视频 录像 录屏 影片 电影 短片 video movie film clip footage screencast": "video",
    "音频 语音 音乐 歌 歌曲 播客 audio music song voice podcast": "audio",
    "录音 recording": "audio video",
    "压缩包 压缩文件 打包 归档 zip archive tarball": "archive",
    "电子书 小说 ebook book novel": "ebook pdf",
    "字幕 歌词 subtitle lyric": "subtitles",
    "安装包 安装程序 installer": "installer",
    "字体 font": "font",
    "脚本 script": "script",
    "python": ".py",
    "shell bash": ".sh",
    "javascript": ".js",
    "typescript": ".ts",
    "notebook jupyter": ".ipynb",
    "网页 webpage web_page": "webpage",
    "文件夹 目录 仓库 folder directory dir repo repository": "folder",
    "代码 源码 程序 code source_code": "code",
    "配置 设置 配置文件 config configuration conf setting": "config",
    "日志 报错 log logfile": "log",
    "数据库 database db": "db",
}

# Each says that the agent wrote the file, or was sent it.
WRITES = {
    "改 改过 修改 改动 编辑 更新 写 写好 做 做好 画 生成 创建 新建 导出 输出 下载 保存 存下"
    " 整理 转换 转成 合并 解压 剪 录 爬 changed edited modified updated fixed wrote written"
    " made created drew drawn plotted generated produced built exported downloaded saved"
    " converted merged extracted rendered": "written",
    "收到 发你 发给你 传给你 传你 给你 发来的 上传 sent received uploaded attached attachment"
    " gave_you": "received",
}

ORDINALS = "first second third fourth fifth sixth seventh eighth ninth tenth"
COUNTS = "one two three four five six seven eight nine ten"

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

# Each stands for whole days, weeks, months or years: the unit, and from and to how many ago.
TIMES = {
    "今天 今日 今早 今晨 今晚 早上 上午 下午 刚才 刚刚 方才 today tonight"
    " this_morning this_afternoon this_evening just_now": ("day", 0, 0),
    "昨天 昨日 昨晚 昨夜 昨儿 yesterday last_night": ("day", 1, 1),
    "前天 前日 前晚 day_before_yesterday": ("day", 2, 2),
    "大前天": ("day", 3, 3),
    "前两天 前几天 几天前 the_other_day few_days_ago couple_of_days_ago": ("day", 6, 1),
    "最近 这两天 这几天 近期 recent recently lately": ("day", 6, 0),
    "这周 本周 这星期 这个星期 这礼拜 这个礼拜 this_week": ("week", 0, 0),
    "上周 上星期 上个星期 上礼拜 上个礼拜 last_week": ("week", 1, 1),
    "上上周 上上个星期": ("week", 2, 2),
    "这个月 这月 本月 this_month": ("month", 0, 0),
    "上个月 上月 last_month": ("month", 1, 1),
    "上上个月": ("month", 2, 2),
    "今年 this_year": ("year", 0, 0),
    "去年 last_year": ("year", 1, 1),
    "前年": ("year", 2, 2),
}
