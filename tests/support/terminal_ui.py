"""Driving the terminal UI on the real dialogue."""

import asyncio
from contextlib import asynccontextmanager

from textual.geometry import Region
from whybot.assistant.settings import Settings
from whybot.assistant.tui.app import WhybotApp


class Driver:
    def __init__(self, app, pilot):
        self.app, self.pilot = app, pilot

    async def until(self, condition):
        async with asyncio.timeout(120):
            while not condition():
                if self.app.failure:
                    raise self.app.failure
                await asyncio.sleep(0.005)

    async def settle(self):
        await self.until(lambda: self.app.idle)
        await self.pilot.pause()
        await self.pilot.pause()

    async def enter(self, line):
        self.app.prompt.fill(line)
        await self.pilot.press("enter")

    async def say(self, *lines):
        for line in lines:
            await self.enter(line)
            await self.settle()

    async def press(self, *keys):
        for key in keys:
            await self.pilot.press(key)
            await self.pilot.pause()

    def lines(self, widget=None):
        region = widget.region if widget else Region(0, 0, *self.app.size)
        strips = self.app.screen._compositor.render_strips()[region.y : region.bottom]
        return [strip.crop(region.x, region.right).text for strip in strips]

    def text(self, widget=None):
        return "\n".join(self.lines(widget))

    @property
    def supports(self):
        return self.app.panes.table.now.scene.supports


@asynccontextmanager
async def running_ui(scene, size=(80, 24), voice=False, **options):
    app = WhybotApp(Settings(str(scene), **{"arm": "none", "memory": None} | options), voice)
    async with app.run_test(size=size) as pilot:
        driver = Driver(app, pilot)
        await driver.settle()
        yield driver
