  initial m_axi_rlast = 1;  // Every read is of one beat, and every response is OKAY.
