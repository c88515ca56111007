name: astrpathcompass
display_name: 路径罗盘
short_desc: 一句“上次那个利润表”，找回 Agent 用过的文件。
desc: 旁观工具调用，把 Agent 用过的路径记入本地索引，凭文件名或当时说的话都能找到，管理员一句话就能取回。不注入提示词，不存聊天原文，查找时不读文件内容，不联网。
version: "1.3.0"
author: Path Compass maintainers
category: productivity
tags: [文件, 找文件, 搜索, 路径, 记忆, 发送文件, 省 token, files, search, memory, agent]
astrbot_version: ">=4.27"
