"""The daemon's two ends and its reports: intake, publish, hooks, report and upkeep."""
