cubind_stage(history cubind_ir)
