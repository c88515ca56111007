"""The words that people put around a name when they ask for a file."""

from __future__ import annotations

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
