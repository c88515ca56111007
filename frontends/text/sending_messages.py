"""The replies about listing, picking and sending files: key → (Chinese, English)."""

SENDING: dict[str, tuple[str, str]] = {
    "get_sent": ("已发送 {name}（{folder}，{size}）", "Sent {name} ({folder}, {size})"),
    "get_handed_over": (
        "已把 {name}（{folder}，{size}）交给平台；它不回报是否送达。",
        "Handed {name} ({folder}, {size}) to the platform, which does not tell if it arrived.",
    ),
    "get_unrecorded": ("没能记入文件动态：{cause}", "It is not in the journal: {cause}"),
    "get_guess": (
        "拿不准是哪个（{words}），没有发送:",
        "Not sure which ({words}), so none was sent:",
    ),
    "get_sent_to_webhook": (
        "已把 {name}（{folder}，{size}）发到消息推送 Webhook 所在的群。",
        "Sent {name} ({folder}, {size}) to the group of the push webhook.",
    ),
    "get_named_first": (
        "找到了（{words}），但不能确定它是本群生成的，请先确认:",
        "Found it ({words}), but it is not known to be this group's own, so please confirm:",
    ),
    "get_several": ("找到 {count} 个（{words}）:", "{count} file{s} ({words}):"),
    "get_in_folder": ("目录 {name} 里已收录的文件:", "The indexed files in {name}:"),
    "get_has_more": (
        "……还有更多；加上名字里的词或时间可以找到其余的。",
        "…and more; add a word of the name, or a time, to find those.",
    ),
    "get_folder_empty": (
        "目录 {name} 里没有已收录、可发送的文件。可以让 Agent 把它打包。",
        "{name} is a folder, and has no indexed file that can be sent. The agent can zip it.",
    ),
    "understood": ("我找的是：{parts}", "Looked for: {parts}"),
    "understood_words": ("名字或当时的话里有 {text}", "{text}, in a name or in what was said"),
    "understood_kind": ("类型 {text}", "kind: {text}"),
    "understood_time": ("时间 {text}", "time: {text}"),
    "understood_action": ("{text}的", "{text}"),
    "long_shots": (
        "也可能是这些，只是从名字看不出来:",
        "Or one of these, whose names do not tell:",
    ),
    "closest": ("最接近的是这些:", "These come closest:"),
    "recent_here": ("这个会话最近的{kind}:", "This chat's latest {kind}:"),
    "recent_anywhere": ("别的会话最近的{kind}:", "The latest {kind} from other chats:"),
    "how_in_private": ("回复", "Answer"),
    "how_in_group": ("@我回复", "Mention me with"),
    "get_pick": (
        "{how}序号就发给你，如 {number}；要多个就写 {number} {other} 或 全部。",
        '{how} a number to get that file: {number}, or {number} {other}, or "all".',
    ),
    "get_pick_all": (
        "{how}“全部”就都发给你，也可以只写序号，如 {number} {other}。",
        '{how} "all" to get them, or only some numbers: {number} {other}.',
    ),
    "get_pick_some": (
        "{how}序号就发给你，如 {number}；一次最多 {most} 个。",
        "{how} a number to get that file, such as {number}; up to {most} at a time.",
    ),
    "get_pick_this": ("{how} {number} 就发给你。", "{how} {number} to get it."),
    "get_pick_row": ("{how}序号就发给你：{names}", "{how} a number to get that file: {names}"),
    "get_pick_with_all": (
        "标了 ⚠ 的，序号后还要加 --all，如 /pathget {number} --all",
        "One marked ⚠ takes --all after its number: /pathget {number} --all",
    ),
    "get_goes_to_all": ("群里所有人都会收到。", "Everyone here will receive it."),
    "get_goes_to_webhook": (
        "注意：文件会发到消息推送 Webhook 所在的群，不一定是本群，那里所有人都会收到。",
        "It will go to the group of this bot's push webhook, which may not be this one. Everyone"
        " there will receive it.",
    ),
    "tag_changed_elsewhere": (
        "⚠ 本群见过之后，已在别处被改动",
        "⚠ changed elsewhere since this group saw it",
    ),
    "tag_unseen": ("⚠ 本群没有打开过它", "⚠ not opened in this group"),
    "tag_other_chats": ("⚠ 不是本群的文件", "⚠ not this group's"),
    "get_confirm": (
        "{cause}仍要发送，请再发 {command}",
        "{cause} To send it all the same, now give {command}",
    ),
    "get_needs_pick": ("{name} 还没有发送。", "{name} has not been sent yet."),
    "get_changed": (
        "{name} 已在别处被改动，不再是这里见过的那份，没有发送。",
        "{name} has been changed elsewhere since it was seen here, so it was not sent.",
    ),
    "get_not_this_chats": (
        "{name} 没有在本群打开过，没有发送。",
        "{name} has not been opened in this group, so it was not sent.",
    ),
    "get_replaced": (
        "{name} 已不是刚才列出的那个文件，没有发送。请重新搜索。",
        "{name} is no longer the file that was listed, so it was not sent. Search again.",
    ),
    "no_list": (
        "没有可挑的列表：序号只认你刚列出的那份，{minutes} 分钟内、且之后没有别的回复才有效。"
        "请先搜索；要找名字里的数字，就再加个词。",
        "There is no list to pick from: yours lasts {minutes} minutes, or until the next reply"
        " here. Search first, or add a word if the number is part of a name.",
    ),
    "not_in_list": ("刚才的列表只有 {count} 条。", "Your last list has {count} row{s}."),
    "left_the_list": (
        "第 {number} 条已被移动或清理，请重新搜索。",
        "Row {number} has been moved or cleaned since; search again.",
    ),
    "too_many_files": (
        "这里一次最多发 {most} 个文件，这次挑了 {count} 个，都没有发送。请分几次挑，如 1-{most}。",
        "At most {most} can be sent here at once, so none of these {count} was. Pick fewer, such"
        " as 1-{most}.",
    ),
    "no_picture_sent": (
        "要哪一个的原图？请带上序号，如 1 原图。",
        "The original of which? Give its number too: 1 original.",
    ),
    "get_all_went": ("共 {count} 个:", "{count} files:"),
    "get_some_failed": (
        "共 {count} 个，其中第 {failed} 个没有发出:",
        "{count} files, of which these did not go: {failed}",
    ),
    "get_timed_out": (
        "平台迟迟没有回应，{name}（{folder}，{size}）仍可能送达；请等一会儿再决定要不要重发。",
        "The platform did not answer in time, so {name} ({folder}, {size}) may still arrive. Wait"
        " a little before you ask again.",
    ),
    "get_was_a_copy": (
        "沙箱里已取不到它，这是 {at} 取出时的副本。",
        "It cannot be had from the sandbox now, so this is the copy taken on {at}.",
    ),
    "get_original_hint": (
        "要未压缩的文件，请回复“原图”。",
        'For the uncompressed file, answer "original".',
    ),
    "get_original_hint_in_group": (
        "要未压缩的文件，请@我回复“原图”。",
        'For the uncompressed file, mention me with "original".',
    ),
    "get_not_original": (
        "这里没能按文件发送，所以发的是图片，可能被压缩。",
        "It could not go as a file here, so it went as a picture, which may be compressed.",
    ),
    "get_unlearned": ("没能记住这次的选择：{cause}", "The pick was not remembered: {cause}"),
    # What the model reads in the conversation afterwards
    "model_sent": ("已发送文件 {name}，路径是 {path}", "Sent the file {name}, which is at {path}"),
    "model_moved": ("这个文件已移到 {path}", "That file has moved to {path}"),
    "model_handed_over": (
        "已发送文件 {name}（平台未确认送达），路径是 {path}",
        "Sent the file {name} (the platform has not confirmed it), which is at {path}",
    ),
    "get_folder": (
        "{name} 是目录，不能发送；单独挑它可以列出里面的文件。",
        "{name} is a folder, which cannot be sent. Pick it alone to list its files.",
    ),
    "login_only": (
        "只有登录控制台的人才能读取文件，API Key 不行。",
        "Only a person who is logged in to the console can read files; an API key cannot.",
    ),
    "row_is_gone": ("这条记录已不在索引里。", "That row is no longer in the index."),
    "only_in_its_chat": (
        "{name} 在沙箱里，请在它所属的会话里用 /pathget 获取。",
        "{name} is in a sandbox. Ask for it with /pathget in its own chat.",
    ),
    "picture_too_large": (
        "超过 {most} MB 的图片不预览，请下载后查看。",
        "A picture over {most} MB is not shown. Download it instead.",
    ),
    "no_preview": (
        "无法按这种编码读成文本。请换一种编码（中文 Windows 多为 GBK），或下载后查看。",
        "This is no text in that encoding. Choose another, such as GBK, or download it.",
    ),
    "get_sandbox": (
        "{name} 在沙箱里，现在取不到，AstrBot 也没有留下副本。可以请 Agent 发送或重新生成。",
        "{name} is in a sandbox that cannot give it now, and AstrBot has no copy. Ask the agent to"
        " send it, or to make it again.",
    ),
    "get_cleared": (
        "{name} 已随临时目录被 AstrBot 清理掉了。以后收到的文件，用 /pathnote 加条备注就能留住。",
        "AstrBot has cleared {name} away with its temp folder. A /pathnote on a file that you send"
        " in keeps it.",
    ),
    "get_gone": ("{name} 已不存在，没有发送。", "{name} is gone, so nothing was sent."),
    "get_relinked": (
        "{name} 的路径现在是指向别处的链接，没有发送。",
        "The path of {name} is now a link to elsewhere, so nothing was sent.",
    ),
    "get_credential": (
        "{name} 像是密钥或凭据文件，不能发送。如果它不是，可以让 Agent 发送。",
        "{name} looks like a key or a credential file, and those are never sent. If it is none, the"
        " agent can send it.",
    ),
    "get_astrbots": (
        "{name} 属于 AstrBot 或插件自己的配置和数据，不能发送。",
        "{name} is among AstrBot's or a plugin's own settings and data, which are never sent.",
    ),
    "get_too_large": (
        "{name} 超过了 {most} MB 的上限，没有发送。",
        "{name} is over the limit of {most} MB, so it was not sent.",
    ),
    "get_over_platform": (
        "{name} 超过了这个平台 {most} MB 的上限，没有发送。可以让 Agent 压缩或分卷。",
        "{name} is over this platform's limit of {most} MB, so it was not sent. The agent can"
        " compress or split it.",
    ),
    "get_only_pictures": (
        "这类会话不能发送文件，只能发 {most} MB 以内的图片，所以 {name} 没有发送。",
        "This kind of chat cannot be sent files, only pictures of up to {most} MB, so {name} was"
        " not sent.",
    ),
    "get_not_allowed": (
        "AstrBot 只允许你在这里发送工作区和临时目录里的文件。别处的需要“使用电脑能力”为 local，"
        "且管理员可访问整个环境。",
        "AstrBot lets you send only files in this chat's workspace or its temp folder. Others need"
        " Computer Use set to local, with admins' file access to the entire environment.",
    ),
    "get_cannot_tell": (
        "无法确认 AstrBot 是否允许你发送这个文件，所以没有发送。详情见 AstrBot 日志。",
        "Whether AstrBot lets you send this file cannot be told, so it was not sent. AstrBot's log"
        " has the details.",
    ),
    "get_platform_cannot": (
        "这个平台的这类会话不能发送文件。",
        "This kind of chat on this platform cannot be sent files.",
    ),
    "get_needs_option": (
        "这个平台要先在 AstrBot 配置里设置 {option} 才能发送文字以外的内容。",
        "Nothing but text can be sent here until {option} is set in AstrBot's configuration.",
    ),
    "get_needs_webhook": (
        "企业微信智能机器人要先配置消息推送 Webhook 才能发送文件。",
        "WeCom's AI bot can send files only once its push webhook is set.",
    ),
    "get_webhook_is_groups": (
        "企业微信智能机器人只能把文件推送到 Webhook 所在的群，不能发到私聊。",
        "WeCom's AI bot can post a file only to its webhook's group, not to a private chat.",
    ),
    "get_failed": (
        "{name} 发送失败，详情见 AstrBot 日志。",
        "{name} could not be sent; AstrBot's log has the details.",
    ),
    "get_out_of_reach": (
        "{name} 发送失败，详情见日志。如果 NapCat 等协议端在另一个容器里，超过 {most} MB 的文件"
        "需要在 AstrBot 配置里把 {option} 设为它能访问的地址。",
        "{name} could not be sent; the log has the details. If the OneBot client is in another"
        " container, a file over {most} MB needs {option} in AstrBot's configuration, set to an"
        " address that the client can reach.",
    ),
    "get_probably_failed": (
        "{name} 很可能没有送达：发送时平台报了错，详情见 AstrBot 日志。",
        "{name} probably did not arrive: the platform reported a fault. See AstrBot's log.",
    ),
}
