name: astrpathcompass
display_name: 路径罗盘
short_desc: 记住 Agent 用过的文件，随问随答。
desc: 旁观工具调用，把 Agent 用过的路径记入本地索引，随时可搜。不注入提示词，不读文件内容，不联网；管理员可用 /pathget 让 AstrBot 把文件发来。
version: "1.1.0"
author: Path Compass maintainers
category: ai_tools
astrbot_version: ">=4.27"
