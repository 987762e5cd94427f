find_package(ICU REQUIRED COMPONENTS uc)

cubind_stage(ir nlohmann_json::nlohmann_json Threads::Threads ICU::uc fmt::fmt)
