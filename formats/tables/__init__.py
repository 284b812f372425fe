"""Files with named columns, as the tables that `miners.tables` scales."""
