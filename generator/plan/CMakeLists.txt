cubind_stage(plan cubind_history)
