"""Path Compass, wired to AstrBot: the hooks, the commands, the cron job, start and stop."""

from typing import Any

from astrbot.api import AstrBotConfig, logger
from astrbot.api.event import AstrMessageEvent, filter
from astrbot.api.star import Context, Star, StarTools

from .frontends import commands, tool
from .frontends.host.astrbot_api import Host
from .frontends.host.event_handlers import Bot
from .frontends.host.messages_heard import IsForTheBot
from .frontends.host.worker_threads import off_loop
from .frontends.page.route_table import Routes
from .operations import pathsweep
from .operations.compass import PLUGIN_NAME, Compass
from .operations.intake.call_queue import Recorder
from .operations.maintenance.start_up import MaintenanceThread
from .support.settings import DEFAULTS, Settings

JOB_NAME = f"{PLUGIN_NAME}_sweep"
ADMIN = filter.PermissionType.ADMIN


def _slash_command(name: str) -> Any:
    """Register a command of the table with the host, and return its handler."""
    command = commands.COMMANDS[name]

    # It takes no arguments, since the host's parser drops words, quotes and zeros.
    async def handler(self: Any, event: AstrMessageEvent) -> None:
        await self._bot.command(name, event)

    # The host keeps an operator's changes to a command under this name, and shows the docstring.
    handler.__name__, handler.__doc__ = name, command.title
    filter.command(name, alias={command.alias} if command.alias else None)(handler)
    if not command.public:
        filter.permission_type(ADMIN)(handler)
    return handler


class PathCompass(Star):
    def __init__(self, context: Context, config: AstrBotConfig) -> None:
        super().__init__(context)
        self._job_id: str | None = None
        host = Host(context)
        data_dir = StarTools.get_data_dir(PLUGIN_NAME)
        self._compass = Compass(data_dir, Settings.read(config), logger, host.root)
        self._bot = Bot(self._compass, host, self._next_sweep)
        self._routes = Routes(self._bot)

    async def initialize(self) -> None:
        compass = self._compass
        await self._bot.open_calls.reset()
        await self._schedule_sweep()
        self._routes.register(self.context)
        if compass.settings.llm_tool_enabled:
            self.context.add_llm_tools(tool.PathSearchTool(self._bot))
        # Threads start last: the host does not call terminate after a load that fails.
        if compass.settings.capture_enabled:
            compass.recorder = Recorder(compass, self._bot.host.workspace, self._bot.host.is_on)
        self._maintenance = MaintenanceThread(compass)

    async def terminate(self) -> None:
        if self._compass.settings.llm_tool_enabled:
            self.context.get_llm_tool_manager().remove_func(tool.NAME)
        await self._drop_jobs()
        await self._bot.listener.close()
        await off_loop(self._compass.close)  # as late as can be: the hooks fire until we return
        await off_loop(self._maintenance.stop)
        await self._routes.close()
        await self._bot.open_calls.reset()

    @filter.on_using_llm_tool()
    async def tool_begins(self, event: AstrMessageEvent, tool: Any, tool_args: Any) -> None:
        """记下工具调用中的路径 / Queue the paths of a tool call"""
        await self._bot.tool_begins(event, tool, tool_args)

    @filter.on_llm_tool_respond()
    async def tool_ends(
        self, event: AstrMessageEvent, tool: Any, tool_args: Any, tool_result: Any
    ) -> None:
        """记下调用结束后的文件状态 / Settle the call's paths"""
        await self._bot.tool_ends(event, tool, tool_args, tool_result)

    @filter.on_llm_request()
    async def receives(self, event: AstrMessageEvent, request: Any) -> None:
        """记下收到的文件和用词指纹，不改动请求 / Note files and words; changes nothing"""
        self._bot.receives(event, request)

    @filter.custom_filter(IsForTheBot)
    async def hears(self, event: AstrMessageEvent) -> None:
        """回应序号和要文件的话，记下中途发来的文件 / Take picks, requests and late files"""
        await self._bot.hears(event)

    @filter.on_llm_response()
    async def model_answers(self, event: AstrMessageEvent, response: Any) -> None:
        """模型回复后，之前列表的序号作废 / After the model's reply, a number picks nothing"""
        await self._bot.model_answers(event, response)

    @filter.after_message_sent()
    async def has_spoken(self, event: AstrMessageEvent) -> None:
        """有了别的回复，之前列表的序号作废 / After another reply, a number picks nothing"""
        self._bot.speaks(event)

    pathsearch = _slash_command("pathsearch")
    pathget = _slash_command("pathget")
    pathmap = _slash_command("pathmap")
    pathlog = _slash_command("pathlog")
    pathnote = _slash_command("pathnote")
    pathsweep = _slash_command("pathsweep")
    pathstatus = _slash_command("pathstatus")
    pathexport = _slash_command("pathexport")
    pathimport = _slash_command("pathimport")
    pathclean = _slash_command("pathclean")
    pathforget = _slash_command("pathforget")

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
        """The cron job. The host logs a failure, and shows it beside the job."""
        await off_loop(lambda: pathsweep.sweep(self._compass))

    def _next_sweep(self) -> float | None:
        job = self._job_id and self.context.cron_manager.scheduler.get_job(self._job_id)
        return job.next_run_time.timestamp() if job and job.next_run_time else None
