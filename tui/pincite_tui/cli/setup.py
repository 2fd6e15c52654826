"""`pincite setup`"""

from pincite_tui.cli import options
from pincite_tui.cli.terminal import progress_bar, tell


def setup(pack: options.PackOption = None, device: options.DeviceOption = options.Device.auto) -> None:
    """Download and prepare the models now, so that nothing later needs the network."""
    with progress_bar() as progress:
        pincite = options.load(
            options.Law.us, pack, library=None, no_library=True, device=device, progress=progress, with_reader=False
        )
        pincite.pack.set_up_reader(progress)  # loading would pass over a failure here
    tell("The models are set up. Pincite now works offline.")
