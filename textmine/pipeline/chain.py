"""Every language's plan, for one host and one workspace's settings."""

import json
from collections.abc import Callable, Mapping, Set

from textmine.api import Stage, notice
from textmine.errors import ModelError, PluginError, UsageError
from textmine.host import IN_MEMORY, Host, Plugin
from textmine.pipeline.planner import plan
from textmine.pipeline.settings import Settings


class Chain:
    """The stages as the settings arrange them."""

    def __init__(
        self, host: Host, settings: Settings, seed: int = 0, builders: bool = True
    ) -> None:
        self.host = host
        self.settings = settings
        self.seed = seed
        self._languages = list(host.languages.values())
        stages = [*host.stages.values()] if builders else host.annotators
        self.plans = {
            language.code: plan(stages, settings, language, seed) for language in self._languages
        }

    @property
    def foreign(self) -> str:
        """What is said of a text that cannot be routed."""
        return "not " + " or ".join(language.name for language in self._languages)

    def route(self, text: str) -> str | None:
        """The code of the text's language, if a plugin provides it."""
        router = next(iter(self.plans.values())).router
        try:
            return router(text, self._languages)
        except ModelError:
            raise
        except Exception as error:
            raise PluginError(
                f"stage {router.stage.name} failed: {type(error).__name__}: {error}",
                "--lang names the language",
            ) from error

    def require(self, lang: str, providers: Mapping[str, str], installed: Set[str]) -> None:
        """Fail if a stage that made these has gone, unless it was replaced or turned off.

        A plugin's file is easily forgotten, but a package that was `installed` goes on purpose.
        """
        now = self.plans[self.host.language(lang).code].providers
        known = {*self.host.stages, *self.settings.disable}
        gone = {providers[name] for name in providers.keys() - now.keys()} - known
        sound = not any(plugin.error for plugin in self.host.third_party)
        if missing := sorted(gone - installed if sound else gone):
            raise PluginError(
                f"the workspace was built with the stage {', '.join(missing)}, which is not loaded",
                f"load its plugin, or write disable = {json.dumps(missing)} in textmine.toml",
            )
        if gone:
            notice(f"{lang}: going on without {', '.join(sorted(gone))}, which is not installed")

    def stages_of(self, chosen: Callable[[Plugin], bool]) -> set[str]:
        """The names of some third-party plugins' stages."""
        declared = (item for p in self.host.third_party if chosen(p) for item in p.declares)
        return {item.name for item in declared if isinstance(item, Stage)}

    def cores(self, workers: int, scheduler: str | None = None) -> int:
        """How many processes can run the stages. One defined in memory stays in this one."""
        if not (local := self.stages_of(lambda plugin: plugin.origin == IN_MEMORY)):
            return workers
        if scheduler:
            raise UsageError(f"{min(local)} cannot be sent to a cluster", "put it in a file")
        return 1

    def is_built_in(self, lang: str) -> bool:
        """Whether all of a language's annotators come with textmine."""
        return all(step.stage.source for step in self.plans[lang].annotators)
