"""Any fitted model as risks: calibrated, saved, loaded and scored."""
