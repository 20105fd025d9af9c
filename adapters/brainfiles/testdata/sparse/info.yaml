_status:
  computation_id: d8d41d5e-6ad2-45b8-b3e6-5afc7af8e3bd
  computation_status: done
