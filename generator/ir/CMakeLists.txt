cubind_stage(ir nlohmann_json::nlohmann_json Threads::Threads)
