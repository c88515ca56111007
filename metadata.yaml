name: astrpathcompass
display_name: 路径罗盘
short_desc: 一句“上次那个利润表”，找回 Agent 用过的文件。
desc: 旁观工具调用，把 Agent 用过的路径记入本地索引，用中文也能找到英文名的文件。不注入提示词，不读文件内容，不联网；管理员可用 /pathget 让 AstrBot 把文件发来。
version: "1.3.0"
author: Path Compass maintainers
category: productivity
tags: [文件, 找文件, 搜索, 路径, 记忆, 发送文件, 省 token, files, search, memory, agent]
astrbot_version: ">=4.27"
