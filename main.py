"""Path Compass, wired to AstrBot: the hooks, the commands, the cron job, start and stop."""

from __future__ import annotations

import asyncio
from typing import Any

from astrbot.api import AstrBotConfig, logger
from astrbot.api.event import AstrMessageEvent, filter
from astrbot.api.star import Context, Star, StarTools

from .frontends import tool
from .frontends.bot import Bot
from .frontends.host import Host
from .frontends.page.console import Console
from .frontends.threads import off_loop
from .operations import upkeep
from .operations.compass import PLUGIN_NAME, Compass
from .operations.intake.recorder import Recorder
from .support.errors import CompassError
from .support.settings import DEFAULTS, Settings

JOB_NAME = f"{PLUGIN_NAME}_sweep"
ADMIN = filter.PermissionType.ADMIN


class PathCompass(Star):
    def __init__(self, context: Context, config: AstrBotConfig) -> None:
        super().__init__(context)
        self._job_id: str | None = None
        host = Host(context)
        data_dir = StarTools.get_data_dir(PLUGIN_NAME)
        self._compass = Compass(data_dir, Settings.read(config), logger, host.root)
        self._bot = Bot(self._compass, host, self._next_sweep)

    async def initialize(self) -> None:
        compass = self._compass
        await self._schedule_sweep()
        Console(self._bot).register(self.context)
        if compass.settings.llm_tool_enabled:
            self.context.add_llm_tools(tool.PathSearchTool(self._bot))
        # Threads start last: the host does not call terminate after a load that fails.
        if compass.settings.capture_enabled:
            compass.recorder = Recorder(compass, self._bot.host.workspace)
        self._start_up = off_loop(self._prepare)

    async def terminate(self) -> None:
        if self._compass.settings.llm_tool_enabled:
            self.context.get_llm_tool_manager().remove_func(tool.NAME)
        await self._drop_jobs()
        await off_loop(self._compass.close)  # as late as can be: the hooks fire until we return
        await asyncio.wait([self._start_up], timeout=2)

    @filter.on_using_llm_tool()
    async def tool_begins(self, event: AstrMessageEvent, tool: Any, tool_args: Any) -> None:
        """记下工具调用中的路径 / Queue the paths of a tool call"""
        self._bot.tool_begins(event, tool, tool_args)

    @filter.on_llm_tool_respond()
    async def tool_ends(
        self, event: AstrMessageEvent, tool: Any, tool_args: Any, tool_result: Any
    ) -> None:
        """记下调用结束后的文件状态 / Settle the call's paths"""
        self._bot.tool_ends(event, tool, tool_args, tool_result)

    @filter.on_llm_request()
    async def receives(self, event: AstrMessageEvent, request: Any) -> None:
        """记下发给 Agent 的文件，不改动请求 / Note the files sent to the agent; changes nothing"""
        self._bot.receives(event, request)

    # The handlers take no arguments, since the host's parser drops words, quotes and zeros.
    # Their docstrings are the help that the console shows.

    @filter.command("pathsearch")
    async def pathsearch(self, event: AstrMessageEvent) -> None:
        """搜索用过的路径 / Search the paths used before"""
        await self._bot.command("pathsearch", event)

    @filter.command("pathmap")
    async def pathmap(self, event: AstrMessageEvent) -> None:
        """查看置顶路径和常用目录 / Show the pins and the busiest folders"""
        await self._bot.command("pathmap", event)

    @filter.command("pathlog")
    async def pathlog(self, event: AstrMessageEvent) -> None:
        """按天查看读写过的文件 / Show what was read and written, by day"""
        await self._bot.command("pathlog", event)

    @filter.permission_type(ADMIN)
    @filter.command("pathnote")
    async def pathnote(self, event: AstrMessageEvent) -> None:
        """给路径加备注并置顶 / Note and pin a path"""
        await self._bot.command("pathnote", event)

    @filter.permission_type(ADMIN)
    @filter.command("pathsweep")
    async def pathsweep(self, event: AstrMessageEvent) -> None:
        """立即巡检 / Check every path now"""
        await self._bot.command("pathsweep", event)

    @filter.permission_type(ADMIN)
    @filter.command("pathstatus")
    async def pathstatus(self, event: AstrMessageEvent) -> None:
        """查看状态 / Show the status"""
        await self._bot.command("pathstatus", event)

    @filter.permission_type(ADMIN)
    @filter.command("pathexport")
    async def pathexport(self, event: AstrMessageEvent) -> None:
        """导出为 JSON Lines / Export rows as JSON Lines"""
        await self._bot.command("pathexport", event)

    @filter.permission_type(ADMIN)
    @filter.command("pathimport")
    async def pathimport(self, event: AstrMessageEvent) -> None:
        """从文件或历史对话导入 / Import a file or past chats"""
        await self._bot.command("pathimport", event)

    @filter.permission_type(ADMIN)
    @filter.command("pathclean")
    async def pathclean(self, event: AstrMessageEvent) -> None:
        """清理记录，可撤销 / Remove rows, with undo"""
        await self._bot.command("pathclean", event)

    @filter.permission_type(ADMIN)
    @filter.command("pathforget")
    async def pathforget(self, event: AstrMessageEvent) -> None:
        """抹去路径并不再收录 / Erase a path and never file it again"""
        await self._bot.command("pathforget", event)

    def _prepare(self) -> None:
        try:
            upkeep.start_up(self._compass)
        except CompassError as error:  # /pathstatus meets the same cause, and names the remedy
            logger.warning(f"Path Compass could not prepare its database: {error}")

    async def _schedule_sweep(self) -> None:
        compass = self._compass
        await self._drop_jobs()  # the host keeps a job's row through a crash or a restart
        while compass.settings.sweep_enabled:
            try:
                job = await self.context.cron_manager.add_basic_job(
                    name=JOB_NAME,
                    description="Path Compass: check that the indexed paths still exist",
                    cron_expression=compass.settings.sweep_cron,
                    timezone=self._bot.host.zone_name,
                    handler=self._sweep,
                    persistent=False,
                )
            except Exception:
                logger.exception("Path Compass could not schedule its sweep")
                await self._drop_jobs()  # the host stores the row before it reads the schedule
            else:
                self._job_id = job.job_id
                if self._next_sweep() is not None:
                    return
                await self._drop_jobs()  # a date that never comes, such as 30 February
            if compass.settings.sweep_cron == DEFAULTS.sweep_cron:
                return
            compass.settings = compass.settings.with_default("sweep_cron")

    async def _drop_jobs(self) -> None:
        self._job_id = None
        for job in await self.context.cron_manager.list_jobs("basic"):
            if job.name == JOB_NAME:
                await self.context.cron_manager.delete_job(job.job_id)

    async def _sweep(self) -> None:
        """A failure is the host's to log, and to show beside the job."""
        await off_loop(lambda: upkeep.sweep(self._compass))

    def _next_sweep(self) -> float | None:
        job = self._job_id and self.context.cron_manager.scheduler.get_job(self._job_id)
        return job.next_run_time.timestamp() if job and job.next_run_time else None
