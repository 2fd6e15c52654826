"""`pincite setup`"""

from pincite_tui.cli import options
from pincite_tui.cli.terminal import progress_bar, tell


def setup(pack: options.PackOption = None, device: options.DeviceOption = options.Device.auto) -> None:
    """Download and prepare the models now, so that nothing later needs the network."""
    with progress_bar() as progress:
        options.load(options.Law.us, pack, None, True, device, progress, with_reader=False).pack.set_up_reader(progress)
    tell("The models are set up. Pincite now works offline.")
