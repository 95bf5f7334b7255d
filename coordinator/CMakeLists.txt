bocage_library(coordinator PUBLIC bocage_engine bocage_monitoring bocage_rpc PRIVATE Boost::headers)
