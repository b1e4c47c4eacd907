//! Machine IR with virtual registers, and the analyses that its passes share.
