from ustht_tui.cli.main import main

raise SystemExit(main())
