"""Every language's plan, for one host and one workspace's settings."""

import json
from collections.abc import Mapping

from textmine.errors import ModelError, PluginError
from textmine.host import BUILT_IN, Host
from textmine.pipeline.planner import plan
from textmine.pipeline.settings import Settings


class Chain:
    """The stages as the settings arrange them."""

    def __init__(self, host: Host, settings: Settings, seed: int = 0) -> None:
        self.host = host
        self.settings = settings
        self.seed = seed
        self.plans = {
            code: plan(host.stages.values(), settings, code, seed) for code in host.languages
        }

    @property
    def foreign(self) -> str:
        """What is said of a text that cannot be routed."""
        return "not " + " or ".join(language.name for language in self.host.languages.values())

    def route(self, text: str) -> str | None:
        """The code of the text's language, if a plugin provides it."""
        router = next(iter(self.plans.values())).router
        try:
            return router(text, list(self.host.languages.values()))
        except ModelError:
            raise
        except Exception as error:
            raise PluginError(
                f"stage {router.stage.name} failed: {type(error).__name__}: {error}",
                "--lang names the language",
            ) from error

    def require(self, lang: str, providers: Mapping[str, str]) -> None:
        """Fail if a stage that made these has gone, unless it was replaced or turned off."""
        now = self.plans[self.host.language(lang).code].providers
        known = {*self.host.stages, *self.settings.disable}
        if gone := sorted({providers[name] for name in providers.keys() - now.keys()} - known):
            raise PluginError(
                f"the workspace was built with the stage {', '.join(gone)}, which is not loaded",
                f"load its plugin, or write disable = {json.dumps(gone)} in textmine.toml",
            )

    def is_built_in(self, lang: str) -> bool:
        """Whether all of a language's annotators come with textmine."""
        others = [item for p in self.host.plugins if p.origin != BUILT_IN for item in p.declares]
        return not any(step.stage in others for step in self.plans[lang].annotators)
