-- PostgreSQL only, and no part of a backup. Lease explains the locking.
CREATE TABLE lease (
  epoch BIGINT PRIMARY KEY,
  url TEXT NOT NULL,
  expires TIMESTAMPTZ NOT NULL
);
INSERT INTO lease VALUES (0, '', '-infinity');

CREATE FUNCTION hold_lease(own BIGINT) RETURNS void LANGUAGE plpgsql AS $$
BEGIN
  PERFORM FROM lease WHERE epoch = own FOR KEY SHARE;
  IF NOT FOUND THEN
    RAISE 'epoch % is over', own USING ERRCODE = 'AL001';
  END IF;
END
$$;
