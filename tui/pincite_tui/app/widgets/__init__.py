"""The widgets around the tabs. Each is given what it shows, and posts a message when the user acts."""
