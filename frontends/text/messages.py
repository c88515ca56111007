"""The replies of chat, script and routes: key → (Chinese, English). Help is in commands.py.

``{s}`` is the English plural of ``count``. A setting's key in braces gives its label and its key.
"""

from .sending_messages import SENDING

MESSAGES: dict[str, tuple[str, str]] = {
    # Tags and small words
    "prefix": ("[罗盘]", "[Compass]"),
    "continued": ("（续）", "(continued)"),
    "tag_changed": ("[变更]", "[changed]"),
    "tag_sandbox": ("[沙箱]", "[sandbox]"),
    "tag_pinned": ("[置顶]", "[pinned]"),
    "tag_lacking": ("[不含 {words}]", "[lacks {words}]"),
    "tag_written": ("[写入]", "[written]"),
    "tag_received": ("[收到]", "[received]"),
    "tag_folder": ("[目录]", "[folder]"),
    "tag_yesterday": ("[昨天]", "[yesterday]"),
    "tag_days_ago": ("[{count}天前]", "[{count}d ago]"),
    "reply_cut": ("……放不下，省略了 {count} 行。", "…{count} more line{s} did not fit."),
    "on": ("开", "on"),
    "off": ("关", "off"),
    "when": ("时间", "when"),
    "place_workspace": ("工作区", "workspace"),
    "place_received": ("收到的文件", "received files"),
    # A row that was found by what was said
    "came_from_you": ("{day}你发来的{kind}", "{kind} you sent {day}"),
    "came_to_you": ("{day}发给你的{kind}", "{kind} sent to you {day}"),
    "came_received": ("{day}收到的{kind}", "{kind} received {day}"),
    "came_sent": ("{day}发出的{kind}", "{kind} sent {day}"),
    "came_written": ("{day}生成的{kind}", "{kind} made {day}"),
    "came_read": ("{day}用过的{kind}", "{kind} used {day}"),
    "came_picked": ("{day}挑过的{kind}", "{kind} picked {day}"),
    "on_today": ("今天", "today"),
    "on_yesterday": ("昨天", "yesterday"),
    "on_day": ("{day.month}月{day.day}日", "on {day.day} {day:%b}"),
    "on_day_of_year": ("{day.year}年{day.month}月{day.day}日", "on {day.day} {day:%b %Y}"),
    "noun_file": ("文件", "file"),
    "noun_folder": ("文件夹", "folder"),
    "noun_image": ("图片", "picture"),
    "noun_video": ("视频", "video"),
    "noun_audio": ("音频", "audio"),
    "noun_sheet": ("表格", "sheet"),
    "noun_document": ("文档", "document"),
    "noun_slides": ("幻灯片", "slides"),
    "noun_archive": ("压缩包", "archive"),
    "noun_script": ("脚本", "script"),
    # Search and map
    "found": ("命中 {count} 条（{words}）:", "{count} found ({words}):"),
    "found_hottest": ("最近用过的 {count} 条:", "{count} recently used:"),
    "found_and_loose": (
        "命中 {count} 条，另有 {loose} 条近似（{words}）:",
        "{count} found, and {loose} approximate ({words}):",
    ),
    "found_sure": ("找到了（{words}）:", "Found it ({words}):"),
    "found_sure_and_others": (
        "找到了，就是第一条（共 {count} 条，{words}）:",
        "Found it, the first of these {count} ({words}):",
    ),
    "found_guess": (
        "只是猜测，近似命中 {count} 条（{words}）:",
        "Only a guess; {count} approximate ({words}):",
    ),
    "first_is_guess": (
        "拿不准是哪一条，排第一的只是猜测。",
        "No row is clearly the one, so the first is only a guess.",
    ),
    "no_match": ("没有找到（{words}）。", "Nothing found ({words})."),
    "found_brief": ("命中 {count} 条:", "{count} found:"),
    "more_rows": (
        "共 {total} 条，只显示了前 {count} 条；可以多给个词，或加 --kind、--under、--since。",
        "{total} rows match; these are the first {count}. Add a word, --kind, --under or --since.",
    ),
    "more_loose": (
        "完全匹配的有 {exact} 条，近似的有 {loose} 条，只显示了前 {count} 条；"
        "可以多给个词，或加 --kind、--under、--since。",
        "Exact matches: {exact}. Approximate: {loose}. These are the first {count}."
        " Add a word, --kind, --under or --since.",
    ),
    "more_brief": ("共 {total} 条。", "{total} in all."),
    "more_brief_loose": (
        "共 {exact} 条完全匹配，{loose} 条近似。",
        "{exact} exact, {loose} approximate in all.",
    ),
    "miss_hint": (
        "可以换个说法、只写名字的一部分，或不带词看看最近用过的。",
        "Try other words or part of the name, or no words for the recent files.",
    ),
    "miss_filtered_hint": ("可以去掉筛选条件再试。", "Try again without the filters."),
    "member_hint": (
        "{hint}这里只能搜到普通成员在本会话用过的文件。",
        "{hint} Only files that members have used in this chat are searched.",
    ),
    "map_pins": ("置顶:", "Pinned:"),
    "map_folders": ("目录:", "Folders:"),
    "map_folder": ("{count} 个文件（{roles}）：{names}", "{count} file{s} ({roles}): {names}"),
    "map_more": ("……还有更多；可以指定一个目录。", "…and more; name a folder to zoom in."),
    "no_rows": ("没有可显示的记录。", "No rows to show."),
    "empty_hint": (
        "索引还是空的。Agent 用过文件后会自动收录；"
        "管理员也可以用 /pathimport --history 从历史对话导入。",
        "The index is empty. It fills as the agent uses files; an admin can also fill it from past"
        " chats with /pathimport --history.",
    ),
    "group_hint": (
        "群聊中只显示本群用过的路径；加 --all 查看全部路径和备注（群成员也会看到）。",
        "In a group, only paths used here are shown. Add --all for the rest, and for notes;"
        " everyone here will see them.",
    ),
    "personal_hint": (
        "已开启会话隔离，只显示你在本群的对话里用过的路径；"
        "加 --all 查看全部路径和备注（群成员也会看到）。",
        "Sessions here are per person, so only paths from yours in this group are shown. Add --all"
        " for the rest, and for notes; everyone here will see them.",
    ),
    "sessions_split_hint": (
        "已开启会话隔离（unique_session）：别人用过的文件，以及开启之前用过的，都搜不到。",
        "Sessions here are per person (unique_session), so files that others used, or that were"
        " used before it was switched on, are not searched.",
    ),
    "sessions_joined_hint": (
        "会话隔离（unique_session）现已关闭：你在它开启期间用过的文件搜不到。",
        "Sessions here are no longer per person (unique_session), so files that you used while"
        " they were are not searched.",
    ),
    "map": ("路径地图:", "Map:"),
    "map_of": ("路径地图（{folder}）:", "Map of {folder}:"),
    "map_no_folder": (
        "没有找到叫 {name} 的目录。不带参数可以看看有哪些。",
        "No folder is named {name}. The map without a name shows what there is.",
    ),
    "which_folder": (
        "有 {count} 个目录对得上 {name}，请换成其中一个再问:",
        "{count} folders match {name}; ask again with one of them:",
    ),
    "map_choice": ("{folder}（{count} 个文件）", "{folder} ({count} file{s})"),
    "map_choices_left": ("……还有 {count} 个。", "…and {count} more."),
    **SENDING,
    # A model's search
    "find_sure": ("确定是这个:", "Sure it is this one:"),
    "find_guess": ("只是猜测，最像的是:", "Only a guess; the likeliest:"),
    "find_guess_of_more": (
        "只是猜测，可能不止这些，最像的是:",
        "Only a guess, and there may be more; the likeliest:",
    ),
    "find_nothing": ("没有找到。", "Nothing found."),
    "find_next": (
        "不对就换些文件名用词再查，或去磁盘上找；拿不准就问用户。",
        "If none fits, try other name words or search the disk. If in doubt, ask the user.",
    ),
    "find_next_after_nothing": (
        "这里只有用过的文件。可以换些文件名用词再查，或去磁盘上找。",
        "Only files used before are known. Try other name words, or search the disk.",
    ),
    "find_next_after_gone": (
        "它可能被移走或改名了，可以去磁盘上找。",
        "It may have been moved or renamed; search the disk.",
    ),
    "row_gone": ("已不存在", "gone"),
    "row_cleared": ("已被 AstrBot 清理", "cleared away by AstrBot"),
    "row_sandbox": ("在沙箱里，未核实", "in the sandbox, unchecked"),
    "row_from_member": ("普通成员发来的", "sent by a member"),
    "row_folder": ("目录", "folder"),
    "row_changed": ("上次用后已被改动", "changed since last used"),
    "row_used": ("最近使用 {when}", "last used {when}"),
    "row_written": ("写入 {when}", "written {when}"),
    "row_received": ("收到 {when}", "received {when}"),
    "row_sent": ("发出 {when}", "sent {when}"),
    "row_named": ("又名 {name}", "also named {name}"),
    "row_note": ("备注: {note}", "note: {note}"),
    "today_at": ("今天 {clock}", "today {clock}"),
    "yesterday_at": ("昨天 {clock}", "yesterday {clock}"),
    # The journal
    "log": ("文件动态:", "Activity:"),
    "log_empty": (
        "没有符合条件的文件动态（只保留最近 {days} 天）。",
        "No such activity; the journal keeps {days} days.",
    ),
    "log_more": (
        "……还有更早的；可以缩小时间或目录范围。",
        "…and earlier; narrow the time or the folder.",
    ),
    "log_under": ("文件动态（{folder}）:", "Activity in {folder}:"),
    "log_guess": (
        "拿不准 {name} 指哪个，下面的文件只是猜测:",
        "Not sure what {name} means, so these files are only a guess:",
    ),
    "log_having": ("文件动态（含 {name} 的）:", "Activity of the files with {name}:"),
    "log_unknown": (
        "{name} 不是时间，在这里也搜不到这样的文件。时间可以写 3d、昨天、上周或 2026-03-09。",
        "{name} is neither a time nor a file that is known here. A time may be 3d, yesterday, last"
        " week or 2026-03-09.",
    ),
    "log_moved_from": ("原先是 {path}", "It was {path}"),
    "log_files": ("{names} 等 {count} 个文件", "{names}… ({count} files)"),
    "log_scratch": (
        "（略去 {count} 个已删除的临时文件）",
        "(Left out: {count} scratch file{s}, now gone)",
    ),
    "log_next": ("下一页：{command}", "Next page: {command}"),
    "log_no_page": ("只有 {count} 页。", "There is no such page; the last is {count}."),
    "did_read": ("读取", "read"),
    "did_write": ("写入", "written"),
    "did_receive": ("收到", "received"),
    "did_send": ("发出", "sent"),
    "did_hand_over": ("发出但未确认", "sent but unconfirmed"),
    "times": ("{action} {count} 次", "{action}✕{count}"),
    "did_move": ("移动", "moved"),
    "did_remove": ("删除", "removed"),
    "did_use": ("用过", "used"),
    # Sweep and status
    "swept": (
        "巡检完成：检查 {checked}，失效 {dead}，恢复 {revived}，变更 {changed}，错误 {errors}",
        "Sweep done: checked {checked}, dead {dead}, revived {revived}, changed {changed},"
        " errors {errors}",
    ),
    "status": ("状态:", "Status:"),
    "status_switches": (
        "捕获：{capture}，阈值：{threshold:.2f}，巡检：{sweep}",
        "Capture: {capture}, threshold: {threshold:.2f}, sweep: {sweep}",
    ),
    "status_words_on": (
        "记住用词：开。收发、读写文件时对方说的词会存成加盐指纹，不存原话；"
        "拿到数据的人能验证某个词是否说过。关闭{remember_words}即清除。",
        "Words: on. What a person says in a turn with a file is kept as salted fingerprints, not"
        " as text; whoever holds the data can test for a word. {remember_words} off erases them.",
    ),
    "status_words_off": (
        "记住用词：关，不再记录；以前导出的文件里仍带着指纹。",
        "Words: off, and none are taken. Exports made earlier still have their fingerprints.",
    ),
    "words_not_erased": (
        "{remember_words}已关闭，但以前的指纹还没清除完；机器人运行时会自动清除。",
        "{remember_words} is off, but earlier fingerprints are not erased yet. The running bot"
        " erases them.",
    ),
    "status_database": ("数据库：{file}", "Database: {file}"),
    "status_rows": (
        "记录 {rows}：存活 {alive}，失效 {dead}，变更 {changed}，沙箱 {sandboxed}",
        "Rows {rows}: alive {alive}, dead {dead}, changed {changed}, sandbox {sandboxed}",
    ),
    "status_roles": ("类别：{roles}", "Roles: {roles}"),
    "status_last_sweep": ("上次巡检：{at}", "Last sweep: {at}"),
    "status_never_swept": ("上次巡检：尚未进行", "Last sweep: none yet"),
    "status_next_sweep": ("下次巡检：{at}", "Next sweep: {at}"),
    "sweep_errors": (
        "上次巡检有 {count} 条路径无法检查，状态未改动。请检查权限和挂载。",
        "The last sweep could not check {count} path{s}, and assumed no change. Look at"
        " permissions and mounts.",
    ),
    "runtime_none": (
        "电脑能力的运行环境是 none，Agent 没有内置的文件工具。"
        "请在 AstrBot 配置中把“使用电脑能力”设为"
        " local 或 sandbox。",
        "The computer-use runtime is none, so the agent has no built-in file tools. Set Computer"
        " Use to local or sandbox in AstrBot's configuration.",
    ),
    "runtime_sandbox": (
        "沙箱里的技能脚本读不到索引。打开{llm_tool_enabled}，模型才能搜索。",
        "The skill's script cannot reach the index from a sandbox. Turn on {llm_tool_enabled} to"
        " let the model search.",
    ),
    "sweep_unscheduled": (
        "定时巡检未能注册。请查看 AstrBot 日志，然后重载插件。",
        "The sweep could not be scheduled. See AstrBot's log, then reload the plugin.",
    ),
    "setting_unusable": (
        "设置{setting}不能是 {given}，应为{forms}；已改用默认值，请在插件设置中修改。",
        "The setting {setting} cannot be {given}: it takes {forms}. Its default applies until you"
        " correct it in the plugin's settings.",
    ),
    "setting_clamped": (
        "设置{setting}的值 {given} 不在 {low} 到 {high} 之间，按 {value} 处理。",
        "The setting {setting} is {given}, outside {low} to {high}, and counts as {value}.",
    ),
    "forms_switch": ("开或关", "true or false"),
    "forms_number": ("数字", "a number"),
    "forms_whole_number": ("整数", "a whole number"),
    "forms_list": ("文本列表", "a list of texts"),
    "forms_cron": (
        "有效的 cron 表达式（分 时 日 月 周），如 17 * * * *",
        "five cron fields for a time that comes, such as 17 * * * *",
    ),
    "forms_language": (" zh 或 en", "zh or en"),
    "settings_unreadable": (
        "读不了设置文件 {file}，已改用默认值。",
        "The settings file {file} cannot be read, so the defaults apply.",
    ),
    "threshold_too_high": (
        "{min_importance}高于最高得分 {highest}，不会再收录新路径。请调低。",
        "{min_importance} is above the highest score, {highest}, so nothing new is indexed."
        " Lower it.",
    ),
    "capture_waiting": (
        "新记录正在排队，恢复后会自动写入：{cause}",
        "New hits are queued until this clears: {cause}",
    ),
    "calls_dropped": (
        "队列已满，丢弃了 {count} 次调用。可用 /pathimport --history 补回。",
        "The queue was full and dropped {count} call{s}. /pathimport --history can help.",
    ),
    "calls_cut": (
        "有 {count} 次调用的文本、路径或目录超出上限，只收录了一部分。"
        "漏掉的文件，Agent 再用到时会收录。",
        "Only part was read of {count} call{s} with too much text, or too many paths or files."
        " A file that was left out is indexed when it is next used.",
    ),
    "calls_failed": (
        "有 {count} 次调用记录失败（{kind}）。详情见 AstrBot 日志。",
        "{count} call{s} could not be recorded ({kind}). AstrBot's log has the details.",
    ),
    "mount_hung": (
        "{folder} 没有响应，其中的路径暂不检查。请检查挂载。",
        "{folder} does not answer, so its paths are not being checked. Look at the mount.",
    ),
    "upgrade_copy": (
        "数据库已升级，原文件保留在 {file}，确认无误后可删除。",
        "The database was upgraded and the original kept as {file}. Delete it when all is well.",
    ),
    "converted_copy": (
        "升级时把一个 GBK 文件转成了 UTF-8，原文件保留在 {file}，确认无误后可删除。",
        "The upgrade converted a GBK file to UTF-8 and kept the original as {file}."
        " Delete it when all is well.",
    ),
    "foreign_copy": (
        "数据库已升级，原文件保留在 {file}。它可能含有命令或文件内容，确认无误后可删除。",
        "The database was upgraded and the original kept as {file}. It may hold commands or file"
        " bodies; delete it when all is well.",
    ),
    "restored": (
        "数据库曾损坏，已从 {at} 的快照恢复。损坏的文件在 {file}，删除后不再提示。",
        "The database was damaged and restored from the snapshot of {at}. The damaged file is"
        " {file}; delete it to end this notice.",
    ),
    "restarted_empty": (
        "数据库曾损坏且没有可用的快照，已重建为空索引；可用 /pathimport 补回。"
        "损坏的文件在 {file}，删除后不再提示。",
        "The database was damaged and there was no usable snapshot, so the index began again;"
        " /pathimport can refill it. The damaged file is {file}; delete it to end this notice.",
    ),
    "no_wal": (
        "这块磁盘不支持 SQLite 的 WAL 模式，读写会慢一些。把数据目录放到本地磁盘即可。",
        "SQLite refuses WAL on this disk, so the index is slower. A local disk cures that.",
    ),
    "no_trigram": (
        "SQLite {version} 没有 trigram 分词器，搜索改为逐行扫描，会慢一些。升级到 3.34 以上即可。",
        "SQLite {version} has no trigram tokenizer, so searches scan and are slower. 3.34 or"
        " later has it.",
    ),
    "no_fts5": (
        "SQLite {version} 没有 FTS5，搜索改为逐行扫描，会慢一些。请换用带 FTS5 的 Python。",
        "SQLite {version} was built without FTS5, so searches scan and are slower. Use a Python"
        " whose SQLite has FTS5.",
    ),
    "indexing": (
        "搜索索引还在建立，完成前搜索会慢一些。",
        "The search index is still being built; searches are slower until then.",
    ),
    "words_line": (
        "_ref/words.txt 第 {line} 行未读取：{cause}",
        "_ref/words.txt, line {line} was not read: {cause}",
    ),
    "words_too_large": (
        "_ref/words.txt 超过了 {most} KB，未读取。",
        "_ref/words.txt was not read: it may hold {most} KB at most.",
    ),
    "words_unreadable": (
        "_ref/words.txt 无法读取：{cause}",
        "_ref/words.txt could not be read: {cause}",
    ),
    "not_utf8": (
        "{name} 第 {line} 行不是 UTF-8 文本，整个文件未读取，也未改动。请把它另存为 UTF-8。",
        "{name} is not UTF-8 at line {line}, so it was neither read nor changed. Save it as UTF-8.",
    ),
    "sheet_line": (
        "_ref/paths.md 第 {line} 行未读取：{cause}",
        "_ref/paths.md, line {line} was not read: {cause}",
    ),
    # Export, import, clean, forget, notes, check
    "exported": ("已导出 {count} 条到 {file}", "Exported {count} row{s} to {file}"),
    "export_has_no_bans": (
        "禁止收录的规则不在导出里；换机器时请一并复制数据目录里的 bans.txt。",
        "Bans are not in an export; for another machine, copy bans.txt from the data folder too.",
    ),
    "imported_nothing": (
        "没有导入任何记录，{skipped} 行都被跳过了:",
        "Nothing was imported; every line was skipped ({skipped}):",
    ),
    "undone": (
        "已从回收站恢复：新增 {added}，合并 {merged}，跳过 {skipped}",
        "Restored from the trash: added {added}, merged {merged}, skipped {skipped}",
    ),
    "undone_before": (
        "这次清理之前已经恢复过，所以已有记录的备注和置顶保持现状。",
        "This clean had been restored before, so rows that were there keep their present notes.",
    ),
    "not_text": (
        "这不是文本文件，无法导入。需要导出的 .jsonl，或每行一个路径的清单；压缩包请先解压。",
        "This is not a text file, so nothing was imported. Give an export (.jsonl) or a list of one"
        " path a line; unpack an archive first.",
    ),
    "imported": (
        "导入完成：新增 {added}，合并 {merged}，跳过 {skipped}",
        "Import done: added {added}, merged {merged}, skipped {skipped}",
    ),
    "import_missing": (
        "其中 {count} 条在本机不存在，已标为 ✗，例如 {path}。名字是乱码就加 --encoding（如 gbk）；"
        "目录变了就加 --map 旧=新。",
        "{count} path{s} not on this disk, kept as ✗; the first is {path}. If it is garbled, give"
        " --encoding (such as gbk); if its folder has moved, --map OLD=NEW.",
    ),
    "import_missing_in_group": (
        "其中 {count} 条在本机不存在，已标为 ✗；私聊时再导入一次会给出例子。"
        "名字是乱码就加 --encoding（如 gbk）；目录变了就加 --map 旧=新。",
        "{count} path{s} not on this disk, kept as ✗; the same import in private shows the first."
        " If it is garbled, give --encoding (such as gbk); if its folder has moved, --map OLD=NEW.",
    ),
    "bad_encoding": (
        "无法按编码 {encoding} 读取；可以试试 utf-8、gbk、big5、utf-16-le。",
        "The file cannot be read as {encoding}; try utf-8, gbk, big5 or utf-16-le.",
    ),
    "import_not_utf8": (
        "第 {line} 行不是 UTF-8 文本，没有导入任何内容。请加 --encoding 指明编码"
        "（简体中文 Windows 多为 gbk），或把文件另存为 UTF-8。",
        "Line {line} is not UTF-8, so nothing was imported. Name the encoding with --encoding"
        " (gbk on most Chinese Windows), or save the file as UTF-8.",
    ),
    "line_not_in_encoding": ("与 --encoding 指定的编码不符。", "not in the given --encoding."),
    "import_empty": ("文件里没有任何记录。", "The file holds no rows."),
    "skipped_line": ("第 {line} 行：{cause}", "line {line}: {cause}"),
    "history_words": (
        "{count} 个文件现在可以按当时说的话找到。",
        "{count} file{s} can now be found by what was said.",
    ),
    "history_done": (
        "已读取 {count} 段历史对话：新增 {added}，合并 {merged}，无法读取的对话 {skipped}",
        "Read {count} conversation{s}: added {added}, merged {merged}, unreadable conversations"
        " {skipped}",
    ),
    "progress": ("仍在进行，已处理 {count}……", "Still working; {count} done…"),
    "nothing_under": ("{prefix} 下没有符合条件的记录。", "No such rows under {prefix}"),
    "clean_preview": (
        "{prefix} 下有 {count} 条记录将被清理:",
        "{count} row{s} under {prefix} would be removed:",
    ),
    "group_sample": ("（只列出本会话用过的路径）", "(Only paths used in this chat are listed.)"),
    "clean_stopped": (
        "清理没有做完，解决后请再发一次：{cause}",
        "The clean stopped early; send it again once this is mended: {cause}",
    ),
    "clean_confirm": (
        "加 --yes 执行。只删除记录，不动文件。",
        "Add --yes to go ahead. Only the records go, never the files.",
    ),
    "cleaned": ("已清理 {count} 条记录。撤销请发送:", "Removed {count} row{s}. To undo, send:"),
    "forget_preview": (
        "将抹去 {prefix} 下的 {count} 条记录，并且不再收录:",
        "{count} row{s} under {prefix} would be erased and never indexed again:",
    ),
    "forget_trash": (
        "回收站里还有它的 {count} 条记录，也会抹去，之后无法再恢复。",
        "So would {count} row{s} in the trash, which could then no longer be restored.",
    ),
    "forgotten_trash": ("回收站里的 {count} 条也已抹去。", "Also erased: {count} in the trash."),
    "no_wildcards": (
        "这里不能用通配符，什么都没做。请直接写文件或目录，如 {folder}；"
        "要排除一类文件，请用{ignore_patterns}。",
        "Wildcards do not work here, so nothing was done. Name a file or a folder, such as"
        " {folder}; to keep a kind of file out, use {ignore_patterns}.",
    ),
    "forget_kept": (
        "还会删除因备注而保存下来的 {count} 个文件，别处可能没有副本。",
        "It would also delete {count} file{s} that a note has kept. There may be no other copy.",
    ),
    "forgotten_kept": (
        "保存下来的 {count} 个文件也已删除。",
        "Also deleted: {count} kept file{s}.",
    ),
    "files_untouched": ("文件本身不受影响。", "The files themselves are not touched."),
    "forget_confirm": (
        "加 --yes 执行。其他备注里提到它的地方也会抹去，且都无法恢复。",
        "Add --yes to go ahead. Mentions in other notes go too, and nothing can be brought back.",
    ),
    "forgotten": (
        "已抹去 {count} 条记录，今后不再收录。要解除禁止，请发送 {undo}",
        "Erased {count} row{s}; the path will not be indexed again. To lift the ban, send {undo}",
    ),
    "forgotten_copies": (
        "这些文件里可能还有它，请自行处理:",
        "These files may still hold it, and are yours to deal with:",
    ),
    "forgotten_copies_in_group": (
        "数据目录里有 {count} 个文件可能还有它；私聊时再执行一次会列出它们。",
        "The data folder has {count} file{s} that may still hold it; the same command in private"
        " names them.",
    ),
    "ban_lifted": (
        "已解除禁止，今后会照常收录（其中单独抹去过的路径除外）。",
        "The ban is lifted; the path will be indexed as usual, but for any part of it that was"
        " forgotten by itself.",
    ),
    "ban_lifted_in_vain": (
        "这条禁止已解除，但它仍然不会被收录：{cause}",
        "That ban is gone, but the path still will not be indexed: {cause}",
    ),
    "wider_ban": (
        "它所在的 {folder} 整个被禁止收录。",
        "It lies in {folder}, which is banned as a whole.",
    ),
    "no_ban_but_wider": (
        "没有这条禁止规则。被禁止的是它所在的 {folder}，只能整个解除。",
        "There is no such ban. The ban is on {folder}, and can only be lifted as a whole.",
    ),
    "note_was": ("原来的备注：{note}", "The note was: {note}"),
    "note_was_hidden": (
        "它原来的备注不在群里显示，但已保留。要换回，请发送 {undo}",
        "Its earlier note is not shown in a group, but is kept. To bring it back, send {undo}",
    ),
    "note_restored": ("已换回上一条备注 {path}", "Brought back the earlier note of {path}"),
    "note_is": ("现在的备注：{note}", "The note is now: {note}"),
    "note_is_hidden": (
        "备注不在群里显示。再执行一次会换回更早的一条，哪一条都不会丢。",
        "Notes are not shown in a group. Once more brings back the one before, and none is lost.",
    ),
    "no_earlier_note": ("{path} 没有更早的备注。", "{path} has no earlier note."),
    "note_has_no_row": (
        "{path} 未被收录，它的备注删了就找不回，所以没有改动。请直接编辑 _ref/paths.md。",
        "{path} is not indexed, so its note could not be had again, and nothing was done. Edit"
        " _ref/paths.md itself.",
    ),
    "note_changed": (
        "备注刚被别处改过，这次没有改动。",
        "The note has been changed elsewhere meanwhile, so nothing was done.",
    ),
    "noted": ("已备注并置顶 {path}", "Noted and pinned {path}"),
    "note_kept": (
        "它已从临时目录移到这里，不会再被 AstrBot 清理。",
        "It has moved there from the temp folder, so AstrBot will not clear it away.",
    ),
    "note_not_kept": (
        "备注已保存，但没能把文件移出临时目录，它仍可能被清理：{cause}",
        "The note is saved, but the file is still in the temp folder, and may be cleared: {cause}",
    ),
    "note_too_late": (
        "它已不在临时目录里，多半是被 AstrBot 清理了，标为 ✗。",
        "It is no longer in the temp folder, which AstrBot clears, so it is marked ✗.",
    ),
    "indexed": ("已收录 {path}", "Indexed {path}"),
    "indexed_missing": (
        "这个路径目前不存在，标为 ✗。",
        "It does not exist at present, so it is marked ✗.",
    ),
    "note_in_group": (
        "备注只在私聊里搜得到，在群里不参与搜索。",
        "Notes are searched only in private, not in a group.",
    ),
    "note_removed": ("已取消备注和置顶 {path}", "Removed the note and pin of {path}"),
    "sound": ("数据库和搜索索引都完好。", "The database and its search index are sound."),
    "reindexed": (
        "数据库完好，搜索索引已重建。",
        "The database is sound and its search index was rebuilt.",
    ),
    "replaced": (
        "数据库已损坏，已移到一旁并替换。详情见 status。",
        "The database was damaged, and has been set aside and replaced. See status.",
    ),
    "explain_none": ("这次调用里没有路径。", "No paths in this call."),
    "explain": (
        "阈值 {threshold:.2f}，这次调用中的路径:",
        "Threshold {threshold:.2f}; the paths in this call:",
    ),
    # Storage
    "busy": (
        "数据库正被占用，请稍后再试。",
        "The database is locked by other work; try again shortly.",
    ),
    "cleaning": (
        "另一次清理、撤销或抹除还在进行，请稍后再试。",
        "Another clean, undo or forget is still running; try again shortly.",
    ),
    "upgrading": (
        "数据库正在升级，请稍后再试。",
        "The database is being upgraded; try again shortly.",
    ),
    "stopped": ("插件已停用或正在重载。", "The plugin is disabled or reloading."),
    "disk_full": ("磁盘已满，请腾出空间。", "The disk is full; free some space."),
    "read_only": (
        "目录只读或没有权限，请检查权限和挂载。",
        "The folder is read-only or access is denied; check its permissions and mount.",
    ),
    "in_use": (
        "{file} 正被其他程序使用，请先关闭它。",
        "{file} is in use by another program; close it there.",
    ),
    "forget_again": ("{cause}然后再执行一次。", "{cause} Then forget once more."),
    "io_error": (
        "读写失败（{cause}），请检查磁盘。",
        "Reading or writing failed ({cause}); check the disk.",
    ),
    "damaged": (
        "数据库已损坏（{cause}）。请运行脚本的 check --repair。",
        "The database is damaged ({cause}). Run the script's check --repair.",
    ),
    "newer_database": (
        "数据库来自更新的版本（格式 {found}，本版支持 {known}），未作改动。请升级插件。",
        "The database is from a newer version (format {found}; this one reads {known}) and was"
        " left untouched. Update the plugin.",
    ),
    "bans_damaged": (
        "禁止名单 {file} 已损坏，收录暂停。请从备份恢复，或删除它以解除全部禁止。",
        "The ban list {file} is damaged, so nothing is being indexed. Restore it, or delete it"
        " to lift every ban.",
    ),
    "roots_damaged": (
        "{file} 已损坏，收录暂停。请从备份恢复；或删除它，再重新抹去 AstrBot 搬家前禁止的路径。",
        "{file} is damaged, so nothing is being indexed. Restore it; or delete it, and forget again"
        " what was forgotten before AstrBot moved.",
    ),
    "sheet_too_large": (
        "_ref/paths.md 不能超过 {most} MB。",
        "_ref/paths.md may hold {most} MB at most.",
    ),
    "off_here": (
        "本插件已在 AstrBot 的“自定义规则”中对这个会话关闭。",
        "AstrBot's session rules switch this plugin off for this chat.",
    ),
    "sweep_running": ("已有巡检在进行。", "A sweep is already running."),
    "sweep_off": (
        "巡检已关闭，可在设置{sweep_enabled}中打开。",
        "The sweep is off; see the setting {sweep_enabled}.",
    ),
    "count_grew": (
        "预览时是 {previewed} 条，现在有 {count} 条，因此没有执行。请再确认一次。",
        "The preview had {previewed}; now there are {count}, so nothing was done. Confirm again.",
    ),
    "parcel_gone": ("文件已过期，请再试一次。", "The file has expired; try again."),
    "job_running": ("已有任务在进行，请等它结束。", "Another task is running; wait for it to end."),
    "unexpected": (
        "出错了（{kind}），详情见 AstrBot 日志。",
        "That failed ({kind}); AstrBot's log has the details.",
    ),
    "script_failed": ("出错了：{cause}", "That failed: {cause}"),
    "caller_unknown": (
        "分不清是哪个会话在查询，所以没有显示任何记录。请不要切换目录，再运行一次。",
        "Which chat is asking cannot be told, so nothing is shown. Run it again, without changing"
        " folder.",
    ),
    "caller_unsure": (
        "另一个会话也在运行命令，所以可能少显示了一些；可以再运行一次。",
        "Another chat is running a command too, so this may show less. Running it again may help.",
    ),
    "only_in_private": (
        "导出包含所有会话的记录，Agent 只能在管理员的私聊里执行。",
        "An export has every chat's rows, so the agent may make one only for an admin in private.",
    ),
    "no_data_dir": (
        "找不到索引。请用 --data-dir 指定已有的数据目录；在沙箱中请改为打开{llm_tool_enabled}。",
        "The index cannot be found. Name an existing data folder with --data-dir; in a sandbox,"
        " turn on {llm_tool_enabled} instead.",
    ),
    # Refused input
    "usage": ("{cause} 用法：{usage}", "{cause} Usage: {usage}"),
    "unknown_command": ("没有子命令 {word}。", "There is no subcommand {word}."),
    "unknown_option": ("没有选项 {option}。", "There is no option {option}."),
    "needs_value": ("{option} 后面缺少值。", "{option} needs a value."),
    "bad_value": (
        "{option} 不能是 {value}，可选：{choices}。",
        "{option} cannot be {value}; choose from {choices}.",
    ),
    "takes_no_value": (
        "{option} 不能是 {value}：它后面不带值。",
        "{option} cannot be {value}: it takes no value.",
    ),
    "bad_number": (
        "{option} 不能是 {value}：应为 1 到 {most} 的整数。",
        "{option} cannot be {value}: give a whole number from 1 to {most}.",
    ),
    "bad_time": (
        "{option} 不能是 {value}：看不懂这个时间。"
        "可以写 90m、12h、3d、2w、昨天、3天前、周一、上周或 2026-03-09。",
        "{option} cannot be {value}: that is no time. Give 90m, 12h, 3d, 2w, today, yesterday,"
        " last week or 2026-03-09.",
    ),
    "bad_map": (
        "--map 不能是 {value}：应写成 旧目录=新目录，两边都是绝对路径。",
        "--map cannot be {value}: give OLD=NEW, both absolute paths.",
    ),
    "help_usage": ("用法：{usage}", "Usage: {usage}"),
    "help_examples": ("例如：", "For example:"),
    "name_unknown": (
        "{name} 不是绝对路径，在这里也搜不到叫这个名字的记录。请给出完整路径，有空格就加引号。",
        "{name} is neither an absolute path nor the name of a row here. Give the whole path, in"
        " quotes if it has a space.",
    ),
    "folder_unknown": (
        "{name} 不是绝对路径，在这里也没有叫这个名字的目录。",
        "{name} is neither an absolute path nor the name of a folder here.",
    ),
    "folder_ambiguous": (
        "有几个目录都叫 {name}，请多写一级；/pathmap 加这个名字可以列出它们。",
        "Several folders are named {name}, so give more of its path. /pathmap with that name"
        " lists them.",
    ),
    "name_ambiguous": (
        "有 {count} 条记录叫 {name}，请改用其中一条的完整路径:",
        "{count} rows are named {name}; give the whole path of one:",
    ),
    "name_ambiguous_pick": (
        "有 {count} 条记录叫 {name}，请改用它是第几条（如 /pathnote 1 备注）或完整路径:",
        "{count} rows are named {name}; give one's number (/pathnote 1 text) or whole path:",
    ),
    "too_few": ("缺少参数。", "An argument is missing."),
    "too_many": (
        "参数太多；含空格的路径请加引号。",
        "Too many arguments; quote a path that has spaces.",
    ),
    "conflict": (
        "{option} 不能和其他参数一起用。",
        "{option} does not go with the other arguments.",
    ),
    "open_quote": ("引号没有闭合。", "A quote is not closed."),
    "message_too_long": (
        "命令最长 {most} 个字符。",
        "A command may have {most} characters at most.",
    ),
    "admins_only": ("只有管理员可以这样做。", "Only admins may do that."),
    "query_too_long": (
        "查询最多 {chars} 个字符。",
        "A query may have {chars} characters at most.",
    ),
    "bad_query": ("查询里不能有控制字符。", "A query cannot hold control characters."),
    "bad_limit": ("一次只能取 1 到 {most} 条。", "A search returns 1 to {most} rows."),
    "bad_role": (
        "没有类别 {role}，可选：{roles}。",
        "There is no role {role}; choose from {roles}.",
    ),
    "bad_kind": (
        "没有类型 {kind}，可选：{kinds}。",
        "There is no kind {kind}; choose from {kinds}.",
    ),
    "no_chat": (
        "当前目录不属于任何会话，不能用 --here。",
        "The working folder belongs to no chat, so --here cannot be used.",
    ),
    "not_absolute": (
        "{path} 不是绝对路径；请以 /、~ 或盘符开头。",
        "{path} is not an absolute path; start with /, ~ or a drive.",
    ),
    "bad_path": ("路径为空或含有控制字符。", "The path is empty or holds control characters."),
    "path_too_long": ("路径最长 {most} 个字符。", "A path may have {most} characters at most."),
    "path_banned": ("该路径已被 /pathforget 禁止收录。", "The path was banned with /pathforget."),
    "path_ignored": ("该路径在{ignore_patterns}中。", "The path is covered by {ignore_patterns}."),
    "no_ban": (
        "没有这条禁止规则；请填写当初抹去的路径。",
        "There is no such ban; give the prefix as it was forgotten.",
    ),
    "no_note": ("{path} 没有备注。", "{path} has no note."),
    "note_too_long": (
        "备注最长 {most} 个字符，这条有 {count} 个，没有保存。",
        "A note may have {most} characters at most; this has {count}, and was not saved.",
    ),
    "no_file": ("找不到文件 {path}", "There is no file {path}"),
    "no_folder": ("找不到目录 {path}", "There is no folder {path}"),
    "not_a_file": ("{path} 不是可用的普通文件。", "{path} is not a plain file that can be used."),
    "unreachable": (
        "无法访问 {path}，请检查权限和挂载。",
        "{path} cannot be reached; check permissions and mounts.",
    ),
    "unreadable": ("读不了 {path}（{cause}）。", "{path} cannot be read ({cause})."),
    "no_attachment": (
        "没能取得附件，请重发，或改用服务器上的路径。",
        "The attachment could not be fetched; send it again, or name a file on the server.",
    ),
    "file_too_large": ("导入的文件不能超过 {most} MB。", "An import may be {most} MB at most."),
    "export_exists": (
        "{path} 已存在；加 --force 覆盖。",
        "{path} exists; add --force to replace it.",
    ),
    "export_own_data": (
        "不能导出到插件自己的文件上；只写文件名即可存入 exports/。",
        "An export cannot go among the plugin's own files; a bare name goes to exports/.",
    ),
    "export_outside": (
        "相对文件名必须留在 exports/ 内；存到别处请用绝对路径。",
        "A relative name must stay inside exports/; use an absolute path for anywhere else.",
    ),
    "bad_call": (
        "第 {line} 行应是含 tool 和 args 的 JSON 对象。",
        "Line {line} should be a JSON object with tool and args.",
    ),
    "bad_arguments": ("用了 --tool，参数应是一个 JSON 对象。", "With --tool, give a JSON object."),
    "bad_request": ("请求中的 {field} 无效。", "The request's {field} is not valid."),
    # Why a line of a file was not taken
    "line_one_word": (
        "只有一个词；请把意思相同的词写在同一行，用空格或逗号隔开。",
        "it has one word; put those that mean the same on one line, with spaces or commas between.",
    ),
    "line_too_long": ("这一行太长。", "the line is too long."),
    "line_bad_json": ("不是完整的一行 JSON 对象。", "not a whole JSON object on one line."),
    "line_no_path": ("缺少 path。", "it has no path."),
    "line_bad_field": ("{field} 的值无法读取。", "its {field} cannot be read."),
    "line_too_many_salts": (
        "它的用词指纹来自另一个数据库，而最多只能合并 {most} 个；删掉这行的 said 再导入。",
        "its words come from one database more than the {most} that can be merged; remove its"
        " said field.",
    ),
    "line_bad_path": (
        "路径为空、过长或含有控制字符。",
        "the path is empty, too long, or holds control characters.",
    ),
    "line_not_absolute": ("不是绝对路径。", "not an absolute path."),
    "line_noise": (
        "这类路径从不收录（缓存、系统或一级路径）。",
        "such paths are never indexed (caches, devices, one-level paths).",
    ),
    "line_no_bullet": ("行首缺少“- ”。", 'it should start with "- ".'),
    "line_ambiguous": (
        "分不清路径到哪里结束；请用反引号括起来。",
        "it is unclear where the path ends; put it in backticks.",
    ),
}

# Each setting as the console names it.
LABELS = {
    "capture_enabled": ("捕获路径", "Capture paths"),
    "min_importance": ("收录阈值", "Threshold"),
    "search_limit": ("每次搜索的条数", "Rows per search"),
    "sweep_enabled": ("存活巡检", "Sweep"),
    "sweep_cron": ("巡检时间", "Sweep schedule"),
    "resolve_relative": ("解析相对路径", "Resolve relative paths"),
    "capture_outputs": ("收录生成的文件", "Index outputs"),
    "remember_words": ("记住用词", "Remember words"),
    "plain_requests": ("直接回应要文件的话", "Answer plain requests"),
    "ignore_patterns": ("忽略规则", "Ignore patterns"),
    "highlight": ("标出匹配的文字", "Mark what matched"),
    "llm_tool_enabled": ("提供 pathsearch 工具", "Offer the pathsearch tool"),
    "reply_language": ("回复语言", "Reply language"),
}

# What stands for an argument in a command's usage, in Chinese.
BLANKS = {
    "words": "词",
    "words or numbers": "词或序号",
    "likely words": "可能的词",
    "when": "时间",
    "when or name": "时间或名字",
    "path": "路径",
    "path or number": "路径或序号",
    "prefix": "路径",
    "dir": "目录",
    "file": "文件",
    "text": "备注",
    "command": "命令",
    "DIR": "目录",
    "KIND": "类型",
    "ROLE": "类别",
    "NAME": "名称",
    "N": "数字",
    "OLD": "旧目录",
    "NEW": "新目录",
}

# Each kind and role, for several files.
SORTS = {
    "sheet": ("表格", "sheets"),
    "document": ("文档", "documents"),
    "slides": ("幻灯片", "slides"),
    "pdf": ("PDF", "PDFs"),
    "image": ("图片", "pictures"),
    "video": ("视频", "videos"),
    "audio": ("音频", "audio"),
    "archive": ("压缩包", "archives"),
    "ebook": ("电子书", "e-books"),
    "subtitles": ("字幕", "subtitles"),
    "installer": ("安装包", "installers"),
    "font": ("字体", "fonts"),
    "script": ("脚本", "scripts"),
    "webpage": ("网页", "web pages"),
    "folder": ("目录", "folders"),
    "file": ("文件", "files"),
    "code": ("代码", "code"),
    "config": ("配置", "settings"),
    "log": ("日志", "logs"),
    "db": ("数据库", "databases"),
    "skill": ("技能", "skills"),
    "misc": ("其他", "others"),
}
