# First run: npx cluster-network terraform -f staging.yaml --out network
provider "aws" {
  region = "us-east-2"
}

variable "image_id" {
  type = string
}

module "network" {
  source = "./network"

  api_targets                = { control_plane = aws_instance.control_plane.id }
  api_target_security_groups = { control_plane = aws_security_group.control_plane.id }
}

resource "aws_security_group" "control_plane" {
  vpc_id = module.network.vpc_id
}

resource "aws_instance" "control_plane" {
  ami                    = var.image_id
  instance_type          = "m5.large"
  subnet_id              = module.network.private_subnet_ids[0]
  vpc_security_group_ids = [aws_security_group.control_plane.id]
}

output "kops" {
  value = module.network.kops
}
