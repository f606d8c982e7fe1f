"""What every operator shares: a failure is one message, and leaves the scene as it was."""

from time import monotonic
from typing import Any, ClassVar

import bpy
from bpy.types import Context, Event, Operator
from shipgen_addon import messages
from shipgen_addon.runner import Runner
from shipgen_addon.settings import Setting, Values

from shipgen_core.jobs import Job, finish

from .. import live, objects

_TICK, _REDRAW = 0.002, 0.15  # s between slices of a job, and between views of its progress


class Action(Operator):
    """Subclasses `act`, and may return a note for the status bar."""

    bl_options = {"REGISTER", "UNDO"}
    needs: ClassVar[str | None] = None  # "object", or "parameters", of the active object
    in_edit_mode: ClassVar[bool] = False  # whether it may run there

    @classmethod
    def poll(cls, context: Context) -> bool:
        obj = context.view_layer.objects.active
        for broken, reason in (
            (JobOperator.running, "wait for ShipGen to finish, or press Esc"),
            (context.mode != "OBJECT" and not cls.in_edit_mode, "leave Edit Mode first"),
            (cls.needs == "object" and not obj, messages.NO_HULL),
            (
                cls.needs == "parameters" and not (obj and objects.PARAMETERS in obj),
                messages.NO_PARAMETERS,
            ),
        ):
            if broken:
                cls.poll_message_set(messages.sentence(reason))
                return False
        return True

    def act(self, context: Context) -> str | None:
        raise NotImplementedError

    def settled(
        self, context: Context, group: tuple[Setting, ...], usual: Values | None = None
    ) -> dict[str, Any]:
        """The operator's settings. What a script leaves out is as usual, or as in the panel."""
        unset = [s for s in group if not self.properties.is_property_set(s.name)]
        objects.assign(
            context, self, unset, usual or objects.values_of(context, context.scene.shipgen, group)
        )
        return objects.values_of(context, self, group)

    def attempt(self, action: Any) -> set[str]:
        try:
            note = action()
        except messages.FAULTS as fault:
            self.report({"ERROR"}, messages.sentence(fault))
            return {"CANCELLED"}
        if note:
            self.report({"INFO"}, messages.sentence(note))
        return {"FINISHED"}

    def execute(self, context: Context) -> set[str]:
        return self.attempt(lambda: self.act(context))


class JobOperator(Action):
    """Subclasses give a `job` that touches no Blender data, and `show` its result.

    A click runs it in slices with the viewport live; a script or a redo runs it at once.
    """

    running: ClassVar[Runner[Any] | None] = None
    _shown: object = None
    _due = 0.0

    def job(self, context: Context) -> Job[Any]:
        raise NotImplementedError

    def show(self, context: Context, result: Any) -> str | None:
        raise NotImplementedError

    def preview(self, context: Context, glimpse: Any) -> None:
        """Show a glimpse of the result, or with None take it away."""

    def act(self, context: Context) -> str | None:
        return self.show(context, finish(self.job(context)))

    def invoke(self, context: Context, _: Event) -> set[str]:
        return self.start(context)

    def start(self, context: Context) -> set[str]:
        if self.attempt(lambda: setattr(JobOperator, "running", Runner(self.job(context)))) == {
            "CANCELLED"
        }:
            return {"CANCELLED"}
        self._timer, self._shown = (
            context.window_manager.event_timer_add(_TICK, window=context.window),
            None,
        )
        context.window_manager.modal_handler_add(self)
        return {"RUNNING_MODAL"}

    def modal(self, context: Context, event: Event) -> set[str]:
        runner = JobOperator.running
        if event.type == "ESC" or runner is None:
            self.cancel(context)
            return {"CANCELLED"}
        if event.type != "TIMER":
            return {"PASS_THROUGH"}
        try:
            ended = runner.step()
        except Exception as fault:
            self.cancel(context)
            if not isinstance(fault, messages.FAULTS):
                raise
            self.report({"ERROR"}, messages.sentence(fault))
            return {"CANCELLED"}
        if ended:
            self.cancel(context)
            if context.mode != "OBJECT" and not self.in_edit_mode:
                bpy.ops.object.mode_set(mode="OBJECT")
            return self.attempt(lambda: self.show(context, runner.result))
        if runner.preview is not self._shown:
            self._shown = runner.preview
            self.preview(context, runner.preview)
            live.redraw(context)
        elif monotonic() > self._due:
            self._due = monotonic() + _REDRAW
            live.redraw(context, "UI")
        return {"RUNNING_MODAL"}

    def cancel(self, context: Context) -> None:
        stop()
        context.window_manager.event_timer_remove(self._timer)
        self.preview(context, None)
        live.redraw(context)


def stop() -> None:
    if JobOperator.running:
        JobOperator.running.cancel()
    JobOperator.running = None


def attach() -> None:
    def share(_: Any) -> float:
        return 100 * JobOperator.running.share if JobOperator.running else 0

    progress = bpy.props.FloatProperty(
        subtype="PERCENTAGE", min=0, max=100, precision=0, get=share, set=lambda _, value: None
    )
    bpy.types.WindowManager.shipgen_progress = progress


def detach() -> None:
    stop()
    del bpy.types.WindowManager.shipgen_progress
