"""`python -m stylex`, and `accelerate launch -m stylex` to share a file among devices."""

from stylex.cli.main import main

if __name__ == "__main__":
    main()
