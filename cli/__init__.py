"""The `stylex` command. Private: its flags are the interface."""
